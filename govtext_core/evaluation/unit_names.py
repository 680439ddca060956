"""What the names of two classes say about a misroute between them."""

import re

from govtext_core.corpus.places import GOVERNMENT, Unit

_CATCH_ALL = re.compile(r"其[他它]|(others?|misc|miscellaneous|otr[oa]s|altres|varios)\b", re.IGNORECASE)
_PROVINCIAL, _MUNICIPAL = re.compile(r"(.{2,3})?省(?!外)"), re.compile(r"([^省]{2,3})?市")
# 交通局 and 交通委 can be one agency. A company, a squad or a centre with the same stem is another body.
_AGENCY = re.compile(r"(局|厅|委员会|委|办公室|办|部门|部|处|科)$")
_OTHER_BODY = re.compile(r"(公司|集团|队|中心|所|站|院|校|席)$")
_GENERIC_WORDS = {"department", "dept", "office", "bureau", "agency", "division", "of", "for", "the", "and"}
_GENERIC_WORDS |= {"departamento", "oficina", "de", "del", "la", "y"}


def is_catch_all(name: str) -> bool:
    return bool(_CATCH_ALL.match(name))


def differ_in_place(one: Unit, other: Unit) -> bool:
    return one.function == other.function and one.level == other.level and one.place != other.place


def differ_in_level(one: Unit, other: Unit) -> bool:
    """Tell whether these are one function at two levels, or a place's own office and a unit just above it."""
    upper, lower = sorted([one, other], key=lambda unit: unit.level)
    if upper.level == lower.level:
        return False
    return upper.function == lower.function or (
        lower.function == GOVERNMENT and lower.place[:-1] == upper.place
    )


def province_and_city(names: tuple[str, str], units: tuple[Unit, Unit]) -> bool:
    """Tell whether these are one function in a city and in its province, which `Unit` does not show."""
    one, other = (_AGENCY.sub("", unit.function) for unit in units)
    return one == other and any(
        _PROVINCIAL.match(upper) and _MUNICIPAL.match(lower) for upper, lower in (names, names[::-1])
    )


def could_be_one_name(one: Unit, other: Unit) -> bool:
    """Tell whether one name could be the other shortened, as 住建局 is, or with its words reordered."""
    short, long = sorted([one.function.casefold(), other.function.casefold()], key=len)
    if one.place != other.place or not short:
        return False
    if short < "\u3400":
        initials = "".join(word[0] for word in re.findall(r"\w+", long))
        return _stems(short) == _stems(long) or (len(short) > 2 and short == initials)
    if _OTHER_BODY.findall(short) != _OTHER_BODY.findall(long):
        return False
    short, long = sorted([_AGENCY.sub("", short), _AGENCY.sub("", long)], key=len)
    remaining = iter(long)
    return len(short) > 1 and short[0] == long[0] and all(character in remaining for character in short)


def _stems(name: str) -> set[str]:
    return {word[:6].removesuffix("s") for word in re.findall(r"[^\W_]+", name) if word not in _GENERIC_WORDS}
