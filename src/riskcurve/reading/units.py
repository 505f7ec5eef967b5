"""Numbers that carry a unit or a currency, such as 117.5g, -$799 and USD 1,023.57."""

import re

from riskcurve.errors import list_names
from riskcurve.reading.column import Column

AMOUNT = re.compile(
    r"(?P<sign>[-+−]?)\s*(?P<before>[^-+−\d\s.,(<>]{1,8}(?:(?<=[a-z])\.)?)?\s*"
    r"(?P<number>[-+−]?[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][-+]?\d+)?\s*%?)\s*(?P<after>[^-+−\d\s.,:]\D{0,11}[23]?)?"
)
CURRENCY = re.compile(r"[-+−]?(?:[A-Z]{0,2}[$€£¥₹₩₽₺]|(?:[A-Z]{3}|Rs\.?|kr\.?)\s|USD|EUR|GBP|CHF)")
FEW_AMOUNTS = 10  # so few, such as the doses 5mg and 10mg, may well be meant as categories


def unit_of(text: str) -> str:
    """Return what stands before and after the number in a text. It is empty if the text is no amount."""
    found = AMOUNT.fullmatch(text)
    return "" if found is None else (found["before"] or "") + (found["after"] or "")


def without_unit(text: str, characters: str) -> str:
    """Return the number in a text whose unit is made of these characters, and any other text as it is."""
    found = AMOUNT.fullmatch(text)
    if found is None or f"{found['before'] or ''}{found['after'] or ''}".strip(characters + " "):
        return text
    return found["sign"] + found["number"].rstrip()


def units_in(column: Column) -> list[str]:
    """Return the units of a column that mostly holds amounts. Codes such as S12 or 12A, 12B, 12C have none."""
    sample = column.sample()
    amounts = [found for found in map(AMOUNT.fullmatch, sample) if found]
    texts = [found[0] for found in amounts if not found["before"] or CURRENCY.match(found[0])]
    units = sorted(set(map(unit_of, texts)) - {""})
    return units if len(texts) > 0.8 * len(sample) and len(units) <= 2 else []


def refuse_amounts(column: Column, otherwise: str) -> None:
    """Refuse to take many different amounts for labels. `otherwise` is the setting that says that they are."""
    if len(column.texts) > FEW_AMOUNTS and (units := units_in(column)):
        advice = how_to_drop(units[0])
        if len(units) > 1:
            advice = f"The column mixes {list_names(units)}: convert it to one, and drop that with dataset.strip."
        column.refuse(column.where(unit_of), f"is a number with a unit. {advice} For labels, add {otherwise}.")


def how_to_drop(unit: str) -> str:
    """Return the advice for numbers with this unit."""
    return f"To drop the unit, add \"dataset.strip='{unit}'\"."
