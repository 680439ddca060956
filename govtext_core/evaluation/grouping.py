"""Many units as a few groups: by function, by place or by level."""

from collections import Counter

import pandas as pd

from govtext_core.corpus.places import GOVERNMENT, Unit
from govtext_core.evaluation.assignments import Assignments
from govtext_core.i18n import N_, _

BY_CLASS, BY_FUNCTION, BY_PLACE, BY_LEVEL = N_("By unit"), N_("By function"), N_("By place"), N_("By level")
_LEVELS = N_("Whole area"), N_("District or county"), N_("Street or town")


def groupings(assignments: Assignments) -> dict[str, dict[str, str]]:
    """Give each class its group, for each grouping that joins some classes but not all of them."""
    units = assignments.units
    namesakes = Counter(unit.function for unit in units.values())

    def function(name: str, unit: Unit) -> str:
        if namesakes[unit.function] == 1:
            return name
        return _("Local governments") if unit.function == GOVERNMENT else unit.function

    joined = {
        BY_FUNCTION: {name: function(name, unit) for name, unit in units.items()},
        BY_PLACE: {name: unit.place[0] if unit.place else _(_LEVELS[0]) for name, unit in units.items()},
        BY_LEVEL: {name: _(_LEVELS[min(unit.level, len(_LEVELS) - 1)]) for name, unit in units.items()},
    }
    useful = {name: groups for name, groups in joined.items() if 1 < len(set(groups.values())) < len(units)}
    return {BY_CLASS: {name: name for name in units}} | useful


def matrix_of(confusion: pd.DataFrame, groups: dict[str, str]) -> pd.DataFrame:
    """Add up a confusion matrix by group, the largest group first."""
    summed = confusion.groupby(groups, sort=False).sum().T.groupby(groups, sort=False).sum().T
    order = summed.sum(axis=1).sort_values(ascending=False, kind="stable").index
    return summed.loc[order, order]


def side_by_side(classes: pd.Index, units: dict[str, Unit]) -> pd.Index:
    """Move the units of one function up to the first of them, so that their confusion shows as a block."""
    functions, _names = pd.factorize(classes.map(lambda name: units[name].function))
    return classes[functions.argsort(kind="stable")]
