from contextlib import suppress
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shop.imports.reading.dates import Dates


def day(cell, *others, order=None):
    return Dates.settled_by([cell, *others], ZoneInfo("Europe/Berlin"), order).day(cell)


@pytest.mark.parametrize(
    "cell",
    [
        *("2027-04-03", "2027/4/3", "20270403", "3 April 2027", "Apr 3, 2027", "3-Apr-27"),
        *("2027-04-03 23:30", "2027-04-02T22:30:00Z", "2027-04-03T10:11:12+02:00"),
    ],
)
def test_a_date_that_can_mean_one_day_needs_no_option(cell):
    assert day(cell) == date(2027, 4, 3)


@pytest.mark.parametrize("cell", ["03/04/2027", "3.4.27", "Sat 03/04/2027 10:00", "27-04-03"])
def test_an_open_order_is_never_guessed(cell):
    with pytest.raises(ValueError, match="--date-order dmy or --date-order"):
        day(cell)


def test_other_dates_or_the_option_settle_the_order():
    assert day("03/04/2027", "25/04/2027") == day("27-04-03", order="ymd") == date(2027, 4, 3)
    assert day("03/04/2027", "04/25/2027") == day("03/04/2027", order="mdy") == date(2027, 3, 4)


def test_dates_that_contradict_each_other_settle_nothing():
    with pytest.raises(ValueError, match="--date-order"):
        day("03/04/2027", "25/04/2027", "04/25/2027")


def test_a_date_that_contradicts_the_option_is_refused():
    with pytest.raises(ValueError, match="not a date in the order mdy"):
        day("25/04/2027", order="mdy")


@pytest.mark.parametrize(
    "cell", ["April 2027", "3 April", "46480", "030427", "31/02/2027", "2027-13-04", "1999-01-01"]
)
def test_what_is_not_a_whole_date_is_refused(cell):
    with pytest.raises(ValueError, match=r"not a date|not between"):
        day(cell)


@given(
    st.dates(date(2000, 1, 1), date(2040, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%y-%m-%d", "%d-%m-%y", "%d %B %Y"]),
)
def test_a_date_is_read_right_or_refused(meant, spelling):
    with suppress(ValueError):
        assert day(meant.strftime(spelling)) == meant
