"""Misroutes by a message's length, its time, or any column of the user's."""

import pandas as pd

from govtext_core.corpus.class_names import in_todays_names
from govtext_core.corpus.corpus import Corpus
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


def by_column(assignments: Assignments, column: str, labelled: Corpus | None = None) -> pd.Series:
    """Band the rows by a column. Many numbers are cut into ranges; of many texts, the commonest stand alone.

    A label column gives today's labels, not the file's. For another than the assignments' own, pass the
    corpus that is `labelled` by it.
    """
    corpus, rows = assignments.corpus, assignments.table.index
    if column == corpus.roles.label:
        cells = assignments.table["label"].astype("str")
    else:
        cells = labelled.labels[rows] if labelled else as_text(corpus.table.loc[rows, column])
        if cells.isin(corpus.renamed).any():  # it names the same classes, as the first assignment does
            cells = in_todays_names(cells, corpus)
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
    """Count each band's `messages` and those `astray`, and give that share as `value`, `low` and `high`."""
    counts = assignments.is_astray.groupby(bands, observed=True).agg(messages="size", astray="sum")
    estimates = [proportion(astray, messages) for messages, astray in counts.to_numpy().tolist()]
    return counts.join(pd.DataFrame(estimates, counts.index, Estimate._fields))


def trend(assignments: Assignments, department: str) -> pd.DataFrame:
    """Count, by period, the department's own `messages`, those it `lost` and those it wrongly `received`."""
    is_own, is_sent = (assignments.table[column] == department for column in ("label", "predicted"))
    kinds = pd.DataFrame({"messages": is_own, "lost": is_own & ~is_sent, "received": is_sent & ~is_own})
    return kinds.groupby(by_time(assignments), observed=False).sum()
