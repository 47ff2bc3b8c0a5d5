from decimal import Decimal

import pytest

from pencilml._files import read_settings, read_text
from pencilml.generator.errors import PencilMLError
from support.tables import save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ["1,π\n2,−3\n3,Renée\n", "name\nИван\nNguyễn Văn\n", "×", "# coding: cp1252\nŞ"]
)
def test_mixed_scripts_are_not_taken_for_a_code_page(tmp_path, text, encoding):
    assert read_text(save(tmp_path, text, encoding=encoding), 100) == text


@pytest.mark.parametrize(
    "text", ["a\xa0=\xa00.1", "```toml\na = 0.1\n```\n", '```\n{"a": 0.1}\n```']
)
def test_settings_pasted_from_a_page(tmp_path, text):
    assert read_settings(save(tmp_path, text)) == {"a": Decimal("0.1")}


@pytest.mark.parametrize("text", [r"a = '\theta \frac'", r'a = "\\theta \\frac"'])
def test_tex_keeps_its_backslashes(tmp_path, text):
    assert read_settings(save(tmp_path, text)) == {"a": r"\theta \frac"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1,\n}', "no comma before a closing bracket"),
        ('{\n// why\n"a": 1}', "no comments"),
        ("a = “x”", "straight quotes"),
        ("a = 1\na = 2\n", "each name once"),
        (r'a = "$\sigma$"', "each backslash twice"),
        (r'a = "$\frac12$"', r"\\frac would lose its first letter"),
        (r'a = "$\theta$"', r"\\theta would lose its first letter"),
    ],
)
def test_messages_name_the_cause(tmp_path, text, message):
    with pytest.raises(PencilMLError, match=message):
        read_settings(save(tmp_path, text))
