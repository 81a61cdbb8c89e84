from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.text.values import (
    FINDERS,
    add_duration,
    find_dates,
    find_durations,
    find_jurisdictions,
    find_money,
    normalise,
    same_value,
)


def values(found):
    return [value.value + "?" * value.ambiguous for value in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("January __, 2019", ["2019-01"]),
        ("Section 5 may", []),
        ("Under Section 5 may 2000 units ship", []),
        ("Suite 2010", []),
        ("this 5th day of January 2019", ["2019-01-05"]),
        ("THIS 10T H DAY OF\nJANUARY, 2020", ["2020-01-10"]),
        ("the twenty-first day of Sept., 2001", ["2001-09-21"]),
        ("this ___ day of March, 1999", ["1999-03"]),
        ("this _5th_ day of _May_, 2011", ["2011-05-05"]),
        ("March [•], 2020", ["2020-03"]),
        ("June\u00a01st,\u00a02020", ["2020-06-01"]),
        ("from 1 July 2019 to Dec. 31, 2020", ["2019-07-01", "2020-12-31"]),
        ("February 30, 2019", []),
        ("____________, 20__", []),
        ("March 15 of each year", []),
        ("2019-03-04 and 05-Jan-19", ["2019-03-04", "2019-01-05"]),
        ("03/04/2019", ["2019-03-04?"]),
        ("03/04/2019, until 25/12/2020", ["2019-04-03", "2020-12-25"]),
        ("03/04/2019, until 12/25/2020", ["2019-03-04", "2020-12-25"]),
        ("03/04/2019, until 9 June 2020", ["2019-04-03", "2020-06-09"]),
        ("7/1/98, until June 9, 2020", ["1998-07-01", "2020-06-09"]),
        ("03.04.2019", ["2019-04-03?"]),
        ("release 1.2.10, Section 3-4-19, call 555-10-12-2019", []),
    ],
)
def test_dates_are_read_and_never_completed(text, expected):
    assert values(find_dates(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ninety (90) days", ["P90D"]),
        ("[***] days", ["redacted"]),
        ("the [* * *] anniversary", ["redacted"]),
        ("ONE HUNDRED AND EIGHTY (180) CALENDAR DAYS", ["P180D"]),
        ("twenty‑four months", ["P24M"]),
        ("two (2) successive one-year terms", ["P1Y"]),
        ("three (3) additional years", ["P3Y"]),
        ("30 (thirty) days' notice", ["P30D"]),
        ("two years and six months", ["P2Y6M"]),
        ("two and a half years; 1.5 years; half a year", ["P30M", "P18M", "P6M"]),
        ("the fifth (5th) anniversary", ["P5Y"]),
        ("from year to year, or month-to-month", ["P1Y", "P1M"]),
        ("successive annual periods", ["P1Y"]),
        ("sixty (90) days", ["P60D?"]),
        ("ten business days", ["P10D?"]),
        ("the 5th day of May; a day on which; the 2019 calendar year; annual fees; someone days", []),
    ],
)
def test_durations_are_read(text, expected):
    assert values(find_durations(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$2.5 million", ["$2,500,000"]),
        ("US$ 1,000.50, then $0.125.", ["USD 1,000.50", "$0.125"]),
        ("£3m or €1.250.000,75", ["GBP 3,000,000", "EUR 1,250,000.75"]),
        ("EUR 10 000 or 500 euros", ["EUR 10,000", "EUR 500"]),
        ("Two Hundred Fifty Thousand Dollars", ["$250,000"]),
        ("$5 monthly", ["$5"]),
        ("$[***]", ["redacted"]),
        ("2,500 units of 10 pounds", []),
        ("$10 M, or $2 a metre", ["$10,000,000", "$2"]),
        ("$1-2 million, or half a million dollars", []),
        ("$500,000 to $2 million", ["$500,000", "$2,000,000"]),
    ],
)
def test_money_is_read(text, expected):
    assert values(find_money(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("THE LAWS OF THE STATE OF NEW\nYORK", ["New York"]),
        ("West Virginia, New Mexico, New Jersey", ["West Virginia", "New Mexico", "New Jersey"]),
        ("English law, in the English language", ["England"]),
        ("the laws of England & Wales", ["England and Wales"]),
        ("the People’s Republic of China", ["People's Republic of China"]),
        ("the laws of the Republic of Palau", ["Palau?"]),
        ("a turkey on china", []),
    ],
)
def test_jurisdictions_have_one_name(text, expected):
    assert values(find_jurisdictions(text)) == expected


@pytest.mark.parametrize(
    ("kind", "written", "expected"),
    [
        ("date", "2014-02", "2014-02"),
        ("date", "2014-02-10 00:00:00", "2014-02-10"),
        ("date", "Perpetual", "perpetual"),
        ("date", "1 May 2019 or 2 May 2019", None),
        ("duration", "successive 1 year", "P1Y"),
        ("duration", "p90d", "P90D"),
        ("money", "2500000", "2,500,000"),
        ("jurisdiction", "ontario, canada", "Ontario"),
        ("name", " Acme,\n Inc. ", "Acme, Inc."),
    ],
)
def test_labels_are_normalised(kind, written, expected):
    assert normalise(kind, written) == expected


@pytest.mark.parametrize(
    ("kind", "first", "second", "expected"),
    [
        ("duration", "P12M", "P1Y", True),
        ("duration", "P1M", "P1Y", False),
        ("duration", "perpetual", "redacted", False),
        ("date", "2019-01", "2019-01-01", False),
        ("money", "$5,000", "5,000", True),
        ("money", "EUR 5,000", "GBP 5,000", False),
        ("name", "ACME, INC.", "Acme Inc", True),
        ("party", "Licensee", "Licensor", False),
        ("jurisdiction", "Virginia", "West Virginia", False),
    ],
)
def test_values_are_compared_by_meaning(kind, first, second, expected):
    assert same_value(kind, first, second) is expected


@pytest.mark.parametrize(
    ("start", "duration", "expected"),
    [
        ("2020-02-29", "P1Y", "2021-02-28"),
        ("2019-11-30", "P3M", "2020-02-29"),
        ("2019-01", "P2Y", "2021-01"),
        ("2019-01-01", "redacted", None),
        ("perpetual", "P1Y", None),
        ("2019-01-01", "P9999Y", None),
    ],
)
def test_a_term_is_added_by_the_calendar(start, duration, expected):
    assert add_duration(start, duration) == expected


@given(
    st.dates(date(1900, 1, 1), date(2199, 12, 31)),
    st.sampled_from(["%B %d, %Y", "%d %b %Y", "%dth day of %B, %Y", "%Y-%m-%d", "%d-%b-%Y"]),
    st.sampled_from([str, str.upper, lambda text: text.replace(" ", "\r\n")]),
)
def test_any_date_comes_back_with_its_span(day, form, variant):
    written = variant(day.strftime(form))
    assert find_dates(f"😀 as of {written} (the Date)") == [(day.isoformat(), 8, 8 + len(written), False)]


@given(st.integers(1, 10**12), st.integers(0, 99))
def test_any_amount_comes_back(whole, cents):
    written = f"${whole:,}.{cents:02}"
    assert values(find_money(f"pay {written}.")) == [written.removesuffix(".00")]


PIECES = (
    "1 12 31 2019 0 / . , - ( ) [***] __ $ € may May of day days year one hundred and first İ ſ ² Ohio law m"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", "\n"]), max_size=60).map("".join))
def test_whatever_is_found_is_in_order_and_already_normal(text):
    for kind, find in FINDERS.items():
        reached = 0
        for value in find(text, 0, len(text)):
            assert reached <= value.start < value.end <= len(text)
            assert normalise(kind, value.value) == value.value
            reached = value.end
