import pytest

from support.terms import Term


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)
