"""Groups as a list, the most pressing first. The page, the command line and the bulletin all show these."""

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.facets import facets_of, values_in
from govtext_core.explore.group_edits import Kind
from govtext_core.explore.groups import Groups
from govtext_core.explore.heat import rank
from govtext_core.explore.hotspots import find_matters
from govtext_core.explore.incidents import find_incidents
from govtext_core.explore.periods import Period
from govtext_core.explore.word_lists import any_listed
from govtext_core.i18n import _
from govtext_core.progress import SILENT, Progress

_UNITS = 3  # that are named for a group


def ranking(
    corpus: Corpus, kind: Kind, groups: Groups, unit_column: str | None, period: Period | None = None
) -> pd.DataFrame:
    """Return, by group, `title`, `place`, `messages`, `first`, `last` and `units`, with the kind's figures.

    Those are `heat.rank`'s for matters, with growth at the end of `period`, and `returns` for returns.
    """
    members = groups.members["group"]
    times = corpus.times[members.index].groupby(members)
    table = pd.DataFrame({"messages": times.size(), "first": times.min(), "last": times.max()})
    table = groups.names.loc[table.index].join(table).assign(units=_units(corpus, members, unit_column))
    if kind == "matters":
        table = rank(corpus, members, period).drop(columns="messages").join(table)
        # Calls for an operator are many, and are no matter for any department.
        switchboard = any_listed(corpus.language, "switchboard")
        return table.sort_values(
            "title", key=lambda titles: titles.map(switchboard.search).notna(), kind="stable"
        )
    if kind == "returns":
        table["returns"] = groups.members["returned"].groupby(members).sum()
        return table[table["returns"] > 0].sort_values(
            ["returns", "messages", "last"], ascending=False, kind="stable"
        )
    return table


def headers() -> dict[str, str]:
    """Name the columns of a ranking in the reader's language."""
    names = {
        "title": _("Matter"),
        "place": _("Place"),
        "units": _("Units involved"),
        "messages": _("Messages"),
    }
    names |= {"first": _("First message"), "last": _("Last message"), "returns": _("Repeat messages")}
    return names | {"heat": _("Heat"), "writers": _("Writers"), "growth": _("Growth"), "likes": _("Likes")}


def _units(corpus: Corpus, groups: pd.Series, column: str | None) -> pd.Series:
    """Name the units that have most of each group's messages."""
    units = values_in(corpus, column)[groups.index]
    counts = pd.DataFrame({"group": groups, "unit": units})[units != ""].value_counts().reset_index()
    leading = counts.groupby("group").head(_UNITS).groupby("group")["unit"].agg(_(", ").join)
    return leading.reindex(groups.unique(), fill_value="").astype("str")


def as_json(corpus: Corpus, groups: Groups, ranked: pd.DataFrame) -> list[dict[str, object]]:
    """Describe each ranked group in plain values. With no id column, `ids` are row numbers from 1."""
    numbers = (
        corpus.text(corpus.roles.id)
        if corpus.roles.id
        else (corpus.table.index.to_series() + 1).astype("str")
    )
    in_order = corpus.times[groups.members.index].sort_index().sort_values(kind="stable").index
    ids = numbers[in_order].groupby(groups.members["group"]).agg(list)
    times = {end: ranked[end].dt.strftime("%Y-%m-%dT%H:%M:%S") for end in ("first", "last")}
    table = ranked[["title", "place"]].assign(**times, ids=ids).astype(object)
    return table.where(table.notna(), None).to_dict("records")


def find_groups(corpus: Corpus, progress: Progress = SILENT) -> dict[Kind, Groups]:
    """Find the incidents and the standing matters, for a caller that has no workspace to keep them in."""
    return {
        "incidents": find_incidents(corpus, progress.part(0, 0.5)),
        "matters": find_matters(corpus, progress=progress.part(0.5, 1)),
    }


def rankings(corpus: Corpus, found: dict[Kind, Groups]) -> dict[Kind, pd.DataFrame]:
    """Rank each kind of group over the whole corpus."""
    unit, period = facets_of(corpus).unit, Period.covered(corpus.times)
    return {kind: ranking(corpus, kind, groups, unit, period) for kind, groups in found.items()}
