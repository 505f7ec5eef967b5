"""Dates and times as numbers of days. Whether the day or the month comes first is never guessed."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from riskcurve.reading.column import Column
from riskcurve.types import Array

DateOrder = Literal["day_first", "month_first"]

UNIT = "days since 1970-01-01"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NAME = rf"(?P<month>{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
DAY, YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<year>\d{4}|\d\d)"
WEEKDAY, TIME = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?", r"(?:(?:T|,? +)(?P<time>\d\d?:\d\d.*))?"
EITHER_ORDER = re.compile(rf"(?!\d\.\d\d?\.\d\d$)(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2{YEAR}{TIME}")  # not 1.2.10
FORMS = (
    re.compile(rf"(?P<year>\d{{4}})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?){TIME}"),
    EITHER_ORDER,
    re.compile(rf"{WEEKDAY}{DAY}[- /]?{NAME},?[- /]?{YEAR}{TIME}", re.I),
    re.compile(rf"{WEEKDAY}{NAME}[- ]{DAY},?[- ]{YEAR}{TIME}", re.I),
    re.compile(rf"{NAME}[- ](?P<year>\d{{4}})", re.I),
    re.compile(r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])"),
)
WHICH_ORDER = "could have the day or the month first. Set dataset.dates=day_first or dataset.dates=month_first."
NO_DATE = "is not a date. Write it as 2024-12-31, list it in dataset.missing, or put the column in dataset.categories."


def mostly_dates(column: Column) -> bool:
    """Return whether to read a column as dates, so that a slip among them is refused and does not make labels."""
    sample = column.sample()
    return sum(1 for text in sample if _parts(text)) > 0.8 * len(sample)


def order_shown(texts: Iterable[str]) -> DateOrder | None:
    """Return the order that the first date with a number above 12 shows, if there is one."""
    for found in filter(None, map(EITHER_ORDER.fullmatch, texts)):
        if max(int(found["day"]), int(found["month"])) > 12:
            return "day_first" if int(found["day"]) > 12 else "month_first"
    return None


def parse_days(column: Column, order: DateOrder | None) -> Array:
    """Return each row's days since 1970-01-01. A time is a fraction of a day, in UTC if it names a zone."""
    import pandas as pd  # kept off the start-up path

    order = order or order_shown(column.texts)
    if order is None:
        column.refuse(column.where(EITHER_ORDER.fullmatch), WHICH_ORDER)
    texts = [_year_first(text, order) for text in column.texts]
    moments = pd.to_datetime(texts, format="mixed", utc=True, errors="coerce").tz_localize(None).to_numpy()
    values = ((moments - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"))[column.codes]
    column.refuse(np.isnan(values), NO_DATE)
    return values


def _parts(text: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(text) for form in FORMS)), None)


def _year_first(text: str, order: DateOrder | None) -> str:
    """Return a date as 2024-12-31 and its time, or an empty text if it is none."""
    found = _parts(text)
    if found is None:
        return ""
    parts = found.groupdict()
    year, day, name = int(parts["year"]), int(parts.get("day", 1)), parts["month"].lower()
    month = MONTHS.index(name) + 1 if name in MONTHS else int(name)
    if found.re is EITHER_ORDER and order == "month_first":
        day, month = month, day
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # as POSIX has it
    return f"{year:04}-{month:02}-{day:02} {parts.get('time') or '00:00'}" if month <= 12 else ""
