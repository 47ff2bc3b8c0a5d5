import pytest

from support.hosting import WEEK, School, build_course, copy_course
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
