"""Units as a function in a place, read from their names, and the places that a text names.

龙华区城管局 and 美兰区城市管理行政执法局 are one function in two districts. No list of places is built in:
they come from the way Chinese names them, and from the values of the corpus's place columns.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from govtext_core.text.normalising import normalise

Place = tuple[str, ...]  # from the widest to the narrowest; empty for the whole of the office's area

GOVERNMENT = "政府"  # the function of a place's own office, whatever it is called
_OWN_OFFICE = re.compile(r"(人民)?政府|办(事处)?|管(理)?委(员)?会|")
# Province, city, district or county, and town or street. Each part is optional, and they come in this order.
_CHINESE_PLACE = re.compile(
    r"(?:([^省市]{2,3}省)|省(?![级外内直])(?=..))?(?:([^市区县]{2,3}市)|市(?!政[^府]|[场容级直])(?=..))?"
    r"([^区县镇]{2,5}(?<![片社小校景])[区县旗]|[^区县镇]县)?([^镇]{2,4}?(?:镇|(?<!城)乡|街道))?"
)
_AROUND_A_NAME = " -–—/,:()[]"
_MOST_VALUES = 300  # a column with more holds addresses, not names of places


class Unit(NamedTuple):
    function: str
    place: Place

    @property
    def level(self) -> int:
        """0 for the whole area (a city, say), 1 for its districts, 2 for their streets and towns."""
        return len(self.place)


def units_of(classes: Iterable[str], known_places: Sequence[str] = ()) -> dict[str, Unit]:
    """Returns each class's function and place. Spellings of one function get the same name.

    `known_places` are needed only for names that are not Chinese, such as "Parks - Queens".
    """
    names = list(classes)
    known = _whole_words(normalise(known_places))
    units = dict(zip(names, (_parsed(name, known) for name in normalise(names)), strict=True))
    units = _without_shared_root(units)
    spellings = _spellings(units.values())
    units = {name: Unit(spellings[unit], unit.place) for name, unit in units.items()}
    in_place, in_function = (
        Counter(unit.place[:1] for unit in units.values()),
        _places_by_function(units.values()),
    )
    # A place that has one unit, with a function that no other place has, is only part of a name.
    return {
        name: unit
        if in_place[unit.place[:1]] > 1 or len(in_function[unit.function, unit.level]) > 1
        else Unit(name, ())
        for name, unit in units.items()
    }


def place_names(columns: pd.DataFrame) -> list[str]:
    """Returns the values of these place columns, but those of a column of addresses."""
    values = (column.dropna().astype("str").unique() for _, column in columns.items())
    return sorted({value for own in values if len(own) <= _MOST_VALUES for value in own} - {""})


def named_places(texts: Sequence[str], places: Sequence[Place]) -> list[Place]:
    """Returns, for each normalised text, the one of these places that it names, or ().

    A street implies its district. Where a text names several, the first counts, or a street within that.
    """
    by_name = defaultdict[str, list[Place]](list)
    for place in places:
        for name in _ways_to_name(place[-1]):
            by_name[name].append(place)
    pattern = _whole_words(by_name)

    def named(text: str) -> Place:
        best: Place = ()
        for name in pattern.findall(text) if pattern else []:
            within = [place for place in by_name[name] if place[: len(best)] == best]
            if len(within) == 1:  # two districts may each have a street of this name
                best = within[0]
        return best

    return list(map(named, texts))


def _ways_to_name(place: str) -> list[str]:
    """A street is named with or without 路. A bare stem is no name: it may be a road in another district."""
    stem = place.removesuffix("街道").removesuffix("路")
    return [f"{stem}街道", f"{stem}路街道"] if place.endswith("街道") else [place]


def _whole_words(names: Iterable[str]) -> re.Pattern[str] | None:
    longest_first = sorted(set(filter(None, names)), key=lambda name: (-len(name), name))
    choices = (re.escape(name) if name >= "\u3400" else rf"\b{re.escape(name)}\b" for name in longest_first)
    return re.compile("|".join(choices)) if longest_first else None


def _parsed(name: str, known: re.Pattern[str] | None) -> Unit:
    prefix = _CHINESE_PLACE.match(name)
    assert prefix
    place, function = tuple(filter(None, prefix.groups())), name[prefix.end() :]
    if not place and known and (found := known.search(function)):
        place, function = (found[0],), " ".join(known.sub("", function, 1).split()).strip(_AROUND_A_NAME)
    return Unit(GOVERNMENT if place and _OWN_OFFICE.fullmatch(function) else function, place)


def _without_shared_root(units: dict[str, Unit]) -> dict[str, Unit]:
    """Drops the office's own province and city, which some names spell out and others leave unsaid."""
    for kind in "省市":
        roots = Counter(
            unit.place[0] for unit in units.values() if unit.place and unit.place[0].endswith(kind)
        )
        for root, count in roots.most_common(1):
            if count > roots.total() / 2:
                units = {
                    name: Unit(function, place[1:] if place[:1] == (root,) else place)
                    for name, (function, place) in units.items()
                }
    return units


def _places_by_function(units: Iterable[Unit]) -> dict[tuple[str, int], set[Place]]:
    places = defaultdict(set)
    for unit in units:
        places[unit.function, unit.level].add(unit.place)
    return places


def _spellings(units: Iterable[Unit]) -> dict[Unit, str]:
    """Gives each unit its function's shortest spelling. Two units in one place are never one function."""
    units = list(units)
    places = defaultdict[str, set[Place]](set)
    for unit in units:
        places[unit.function].add(unit.place)
    shortest: dict[str, str] = {}

    def side_by_side(one: str, other: str) -> bool:
        levels = {len(place) for place in places[one]} & {len(place) for place in places[other]}
        return bool(levels - {0}) and not places[one] & places[other]

    for name in sorted(places, key=lambda name: (len(name), name)):
        known = dict.fromkeys(shortest.values())
        fitting = [short for short in known if _abbreviates(short, name) and side_by_side(short, name)]
        shortest[name] = min(fitting, key=lambda short: name.index(short[0]), default=name)
        places[shortest[name]] |= places[name]
    return {unit: shortest[unit.function] for unit in units}


def _abbreviates(short: str, long: str) -> bool:
    """Chinese shortens a name by keeping some of its characters, in order: 住建局, 住房和城乡建设局."""
    if len(short) < 3 or short < "\u3400" or short[-1] != long[-1]:
        return False
    remaining = iter(long)
    return all(character in remaining for character in short)
