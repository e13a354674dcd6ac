"""Dates as people write them, and the periods that they fall in."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any

from ...common.errors import require

ORDERS = ("dmy", "mdy", "ymd")
YEARS = range(1500, 2101)  # a whole number outside this is taken for a quantity
MONTH_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "pl", "tr", "ru")
MAX_DATE_LENGTH = 60  # characters; anything longer is prose
ENOUGH_PERIODS = 5  # to see a trend

# From the longest to the shortest. The names sort in order of time.
PERIODS: dict[str, Callable[[date], str]] = {
    "year": lambda day: f"{day.year:04}",
    "quarter": lambda day: f"{day.year:04}-Q{(day.month + 2) // 3}",
    "month": lambda day: day.isoformat()[:7],
    "week": lambda day: str(day - timedelta(day.weekday())),  # its Monday
    "day": date.isoformat,
}

_TIME = re.compile(
    r"(T|,?\s+(at\s+)?)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s?[AaPp]\.?[Mm]\b\.?)?"
    r"(\s?\(?[A-Z]{1,4}\b\)?|\s?[-+]\d\d(:?\d\d)?\b)*"
)
# A date in figures, with perhaps a weekday before it and a time after it.
_IN_FIGURES = re.compile(
    r"(?:[^\W\d]+\.?,? )?(\d{8}|\d+[-/.]\d\d?[-/.]\d+)(?:(?:T|,? +(?:at )?)\d.*)?"
)
_NUMERIC = re.compile(r"\d{1,4}(([-/]|\. ?)\d{1,4}){1,2}\.?")
_QUARTER = re.compile(r"(\d{4})[- ]?Q([1-4])|Q([1-4])[-/ ](\d{4})")
_WEEK = re.compile(r"\d{4}-W\d\d")
_MONTH_AND_SHORT_YEAR = re.compile(r"([^\W\d]{3,}\.?)(?:-| ?['’])(\d\d)")  # Excel's Nov-23
_SHORT_YEAR = re.compile(r"(\d\d)[-/.]\d\d[-/.](\d\d)")
_IN_WORDS = re.compile(r"(?=.*(?:[^\W\d]{3}|月))(.*(?<!\d)[12]\d{3}(?!\d).*|\D*\d\d?\D+\d\d)")
_UNIX_TIME = re.compile(r"(\d{9,10})(\d{3})?(\.\d+)?")  # in seconds or milliseconds
_SERIAL = re.compile(r"([2-6]\d{4})(\.\d+)?")  # how spreadsheets count the days of 1954 to 2091
_SERIAL_ZERO = date(1899, 12, 30)
_FORMATS = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}
_UNAMBIGUOUS_FORMATS = ("%Y %m %d", "%Y %m", "%m %Y")


def date_readings(text: str) -> dict[str, date]:
    """What `text` means under each order of day, month and year with which it is a date.

    The day is the one that is written, whatever the time zone. A longer period is its first day.
    """
    if day := counted_day(text):
        return dict.fromkeys(ORDERS, day)
    return _day_readings(without_time(text)) if len(text) <= MAX_DATE_LENGTH else {}


def counted_day(text: str) -> date | None:
    """The day that a number stands for in a spreadsheet, or as Unix time."""
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC).date()
    serial = _SERIAL.fullmatch(text)
    return _SERIAL_ZERO + timedelta(int(serial[1])) if serial else None


def period_of(text: str) -> str:
    """Whether a date such as 2024, 2024-Q1 or Mar-24 names a year, quarter, month, week or day."""
    if _QUARTER.fullmatch(text) or _WEEK.fullmatch(text):
        return "quarter" if "Q" in text else "week"
    if text.isdecimal():
        return {4: "year", 6: "month"}.get(len(text), "day")
    numbers = re.findall(r"\d+", text)
    has_name = re.search(r"[^\W\d]{3}", text) is not None
    return "month" if len(numbers) + has_name == 2 else "day"


def without_time(text: str) -> str:
    """`text` without its time of day, so that each day is parsed only once."""
    figures = _IN_FIGURES.fullmatch(text)
    return figures[1] if figures else _TIME.sub("", text).strip()


def may_start_with_year(texts: Collection[str]) -> bool:
    """Whether dates such as 18-07-31 vary more in their last part, as days do and years do not."""
    parts = [match.groups() for text in texts if (match := _SHORT_YEAR.match(without_time(text)))]
    return len({first for first, _ in parts}) < len({last for _, last in parts})


def choose_period(days: Collection[date]) -> str:
    """The longest period that gives ENOUGH_PERIODS groups of `days`, or else the most groups."""
    return max(PERIODS, key=lambda name: min(len(set(map(PERIODS[name], days))), ENOUGH_PERIODS))


@lru_cache(maxsize=2**14)
def _day_readings(text: str) -> dict[str, date]:
    if re.fullmatch(r"\d{4}(\.0)?", text):
        day = _first_match(text[:4], "%Y")
    elif re.fullmatch(r"\d{8}|(19|20)\d{4}", text):
        day = _first_match(text, "%Y%m%d" if len(text) == 8 else "%Y%m")
    elif month := _MONTH_AND_SHORT_YEAR.fullmatch(text):
        day = _read_words(f"{month[1]} {datetime.strptime(month[2], '%y').year}")
    elif quarter := _QUARTER.fullmatch(text):
        year, number = quarter[1] or quarter[4], int(quarter[2] or quarter[3])
        day = _first_match(f"{year} {3 * number - 2}", "%Y %m")
    elif _WEEK.fullmatch(text):
        day = _first_match(f"{text} 1", "%G-W%V %u")
    elif _NUMERIC.fullmatch(text):
        spaced = " ".join(re.findall(r"\d+", text))
        if not (day := _first_match(spaced, *_UNAMBIGUOUS_FORMATS)):
            days = {order: _first_match(spaced, *_FORMATS[order]) for order in ORDERS}
            return {order: day for order, day in days.items() if day}
    else:
        day = _read_words(text) if _IN_WORDS.fullmatch(text) else None
    return dict.fromkeys(ORDERS, day) if day else {}


def _first_match(text: str, *formats: str) -> date | None:
    for pattern in formats:
        with suppress(ValueError):
            return datetime.strptime(text, pattern).date()
    return None


def _read_words(text: str) -> date | None:
    purpose = f"reading dates such as {text!r}, unless `kind` is category,"
    require("dateutil", purpose, "formats")
    require("babel", purpose, "formats")
    # The parser fills in what is not written, so two defaults show whether anything is missing.
    defaults = (datetime(2000, 1, 1), datetime(2004, 3, 1))
    try:
        one, other = (_parser().parse(text, default=default, ignoretz=True) for default in defaults)
    except (ValueError, OverflowError):
        return None
    return one.date() if one == other else None


@cache
def _parser() -> Any:
    """The parser of dateutil, taught the names of the months in other languages by Babel."""
    from babel.dates import get_month_names
    from dateutil import parser

    tables = [
        get_month_names(width, context, language)
        for language in MONTH_LANGUAGES
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
    ]

    class Names(parser.parserinfo):
        MONTHS = [tuple(table[month].rstrip(".") for table in tables) for month in range(1, 13)]
        JUMP = [*parser.parserinfo.JUMP, "de", "er", "г", "年", "月", "日"]

    return parser.parser(Names())
