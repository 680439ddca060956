"""Misroutes by a message's length, its time, or any column of the user's."""

import pandas as pd

from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.metrics import Estimate, proportion
from govtext_core.explore.overview import length_bands, lengths, periods
from govtext_core.i18n import UserError, _
from govtext_core.tables.cells import as_text

_MOST_VALUES = 20
_QUANTILES = 6
_BY_MONTH = range(7, 37)  # months: misroutes are few, and so many weeks would show only noise


def by_length(assignments: Assignments) -> pd.Series:
    return length_bands(lengths(assignments.corpus)[assignments.table.index])


def by_time(assignments: Assignments) -> pd.Series:
    if assignments.times.isna().all():
        raise UserError("These messages have no time. Name the time column where the messages are loaded.")
    months = assignments.times.dt.to_period("M").astype("category")
    if len(months.cat.categories) in _BY_MONTH:
        return months.cat.rename_categories(str)
    return periods(assignments.times)[0]


def by_column(assignments: Assignments, column: str) -> pd.Series:
    """Many different numbers are cut into bands; of many different texts, the commonest stand alone."""
    cells = as_text(assignments.corpus.table.loc[assignments.table.index, column])
    sizes, blank, rest = cells[cells != ""].value_counts(), _("(blank)"), _("(all others)")
    names = sizes.index[:_MOST_VALUES].tolist()
    if len(sizes) and pd.to_numeric(sizes.index, errors="coerce").notna().all():
        names.sort(key=float)
        if len(sizes) > _MOST_VALUES:
            numbers = pd.to_numeric(cells.mask(cells == ""))
            edges = numbers.quantile([at / _QUANTILES for at in range(1, _QUANTILES)], interpolation="lower")
            bands = numbers.groupby(edges.searchsorted(numbers)).agg(["min", "max"]).dropna()
            bands = bands.apply(lambda band: f"{band['min']:.15g}–{band['max']:.15g}", axis=1)
            names = bands.tolist()
            cells = cells.mask(cells != "", pd.Series(edges.searchsorted(numbers), cells.index).map(bands))
    cells = cells.where(cells.isin(names), rest).mask(cells == "", blank)
    return cells.astype(pd.CategoricalDtype(dict.fromkeys([*names, rest, blank]).keys()))


def error_rates(assignments: Assignments, bands: pd.Series) -> pd.DataFrame:
    """By band: `messages`, those `astray`, and their share as `value`, with its `low` and `high`."""
    counts = assignments.is_astray.groupby(bands, observed=True).agg(messages="size", astray="sum")
    estimates = [proportion(astray, messages) for messages, astray in counts.to_numpy().tolist()]
    return counts.join(pd.DataFrame(estimates, counts.index, Estimate._fields))


def trend(assignments: Assignments, department: str) -> pd.DataFrame:
    """By period: the department's own `messages`, those it `lost`, and those it wrongly `received`."""
    is_own, is_sent = (assignments.table[column] == department for column in ("label", "predicted"))
    kinds = pd.DataFrame({"messages": is_own, "lost": is_own & ~is_sent, "received": is_sent & ~is_own})
    return kinds.groupby(by_time(assignments), observed=False).sum()
