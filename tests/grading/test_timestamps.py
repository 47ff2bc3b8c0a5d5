"""What a file's timestamps are taken to mean."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from pencilml._grading.timestamps import spans_of
from support.hosting import at

BERLIN = ZoneInfo("Europe/Berlin")


def meant(*texts, read_at="2031-01-01"):
    """The first one's earliest and latest meaning, in Berlin."""
    span = spans_of(texts, BERLIN, at(f"{read_at}T12:00")).get(texts[0], ())
    return sorted({f"{datetime.fromtimestamp(end, BERLIN):%m-%d %H:%M}" for end in span})


@pytest.mark.parametrize(
    "text",
    [
        # Moodle's reports, by the formats of its language packs. They have no commas.
        "8 March 2030  11:46 PM",
        "8 March 2030  11:46\u202fpm",
        "March 8  2030  11:46 PM",
        "8. März 2030  23:46",
        "8 de marzo de 2030  23:46",
        "8 de março de 2030 às 23:46",
        "8 марта 2030  23:46",
        "2030年 03月 8日 23:46",
        "8 3월 2030  11:46 오후",
        # Canvas's.
        "2030-03-08 22:46:00 UTC",
        "2030-03-08 15:46:00 -0700",
        # Forms and spreadsheets.
        "2030/03/08 5:46:00 p. m. GMT-5",
        "2030/03/08 5:46:00 PM EST",
        "2030/03/08 11:46:00 nachm. MEZ",
        "2030/03/09 4:16:00 AM GMT+5:30",
        "2030-03-08T22:46:00.120Z",
        "Fri Mar 08 2030 23:46:00 GMT+0100 (Central European Standard Time)",
        "Friday, 8 March 2030, 11:46 PM",
        "8-Mar-30 23:46",
        "08.03.2030 23:46 Uhr",
        "47550.99028",
    ],
)
def test_spellings_of_one_moment(text):
    assert meant(text) == ["03-08 23:46"]


@pytest.mark.parametrize(
    "text",
    [
        "8 Machi 2030  23:46",
        "8 March 2030  11:46 CH",
        "2030年3月8日 晚上 11:46",
        "8/3/2573 23:46",
        "31 February 2030  23:46",
        "8 March  23:46",
        "March 2030",
        "yes",
    ],
)
def test_what_is_not_known_is_not_guessed(text):
    assert meant(text) == []


def test_a_doubtful_one_has_all_its_meanings():
    assert meant("4/3/2030 10:00") == ["03-04 10:00", "04-03 10:00"]
    assert meant("4/3/2030 10:00", "2/27/2030 10:00") == ["04-03 10:00"]
    assert meant("4/3/2030 10:00", read_at="2030-03-20") == ["03-04 10:00"]
    assert meant("8 listopada 2030  10:00") == ["10-08 10:00", "11-08 10:00"]
    assert meant("2030-03-08") == meant("47550") == ["03-08 00:00", "03-08 23:59"]
    assert meant("2030/03/08 12:00:00 PM IST") == ["03-07 23:00", "03-09 01:00"]
    (twice,) = spans_of(["2030-10-27 02:30"], BERLIN, 0).values()
    assert twice.latest - twice.earliest == 3600
