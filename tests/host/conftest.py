from functools import cache

import pytest

from pencilml._lti import own_key
from support.hosting import WEEK, School, build_course, copy_course
from support.platform import Platform
from support.practice import without_waiting_for_the_disk


@pytest.fixture(scope="session")
def built_course(tmp_path_factory):
    build_course(home := tmp_path_factory.mktemp("course"))
    return home


@pytest.fixture
def hosted(built_course, tmp_path):
    """Takes the lines of the quiz's [online] table, or None for a quiz without one."""
    with without_waiting_for_the_disk(), School(tmp_path) as school:

        def start(online=WEEK):
            copy_course(built_course, tmp_path, online)
            return school.start()

        yield start


_one_key = cache(own_key.new_pem)


@pytest.fixture
def connected(hosted, monkeypatch):
    """As `hosted`, but gives a platform with one course that is connected to it."""
    monkeypatch.setattr(own_key, "new_pem", _one_key)
    with Platform() as platform:
        yield lambda online=WEEK: platform.connect(hosted(online))
