"""Incidents, standing matters or matters that came back, as a list beside the one that is chosen."""

import pandas as pd
import streamlit as st

from govtext_core.charts.columns import column_chart
from govtext_core.charts.trends import hours_chart
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.facets import facets_of
from govtext_core.explore.group_edits import Kind, edited
from govtext_core.explore.groups import Groups, opening_line
from govtext_core.explore.hotspots import FEWEST, Grain
from govtext_core.explore.overview import periods
from govtext_core.explore.periods import Period
from govtext_core.explore.rankings import headers, ranking
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.group_edits import stored_edits
from govtext_core.workspace.tasks import Computation
from govtext_core.workspace.tasks.hotspots import HotSpots, Incidents, Returns
from pages.views.hotspots.choices import choose_facets, choose_period, list_messages
from pages.views.hotspots.editing import edit_buttons, edit_log
from pages.widgets.charts import clicked, show_chart
from pages.widgets.controls import pick
from pages.widgets.incidents import group_table
from pages.widgets.jobs import computed
from pages.widgets.text import plain, section

_LISTED = 16  # rows of the list that are seen at once
_EXAMPLES = 3


def ranked_groups(saved: SavedCorpus, kind: Kind) -> None:
    corpus = saved.open()
    controls = st.container(horizontal=True)
    with controls:
        task = _choose_task(saved, kind)
    if not (folder := computed(task)):
        return
    found, edits, facets = Groups.load(folder), stored_edits(saved, kind), facets_of(corpus)
    if kind == "incidents" and found.members.empty:
        st.info(
            _("No burst of messages about one thing in one place was found. These are the standing matters.")
        )
        ranked_groups(saved, "matters")
        return
    whole = edited(found, edits.values())
    with controls:
        _period, dated = choose_period(corpus)
        rows = choose_facets(corpus, facets, whole.names["place"], dated)
    groups = whole.within(rows, 1 if kind == "returns" else FEWEST)
    period = Period.covered(corpus.times[dated])
    ranked = ranking(corpus, kind, groups, facets.unit, period)
    if ranked.columns.intersection(["writers", "growth", "likes"]).empty:
        ranked = ranked.drop(columns="heat", errors="ignore")  # it would only repeat the messages
    if ranked.empty:
        st.info(_("There is nothing to list here."))
        st.caption(_explanation(kind, ranked, period))
        edit_log(saved, edits)
        return
    with controls:
        ranked = _choose_order(ranked)
    left, right = st.columns([3, 1], gap="medium")
    with left:
        ticked = group_table(ranked, kind, "hot_spots", _LISTED, required=True)
        group = ranked.index[0] if ticked is None else ticked
        st.caption(_explanation(kind, ranked, period))
        edit_log(saved, edits)
    with right:
        section(plain(ranked.at[group, "title"]))
        if where := " · ".join(filter(None, ranked.loc[group, ["place", "units"]])):
            st.caption(plain(where))
        edit_buttons(saved, kind, whole, ranked.index, group, max(edits, default=0))
        members, step = _timeline(corpus, kind, groups.rows(group), dated)
        st.caption(_("Typical messages"))
        for line in [*dict.fromkeys(opening_line(corpus, row) for row in members[:20])][:_EXAMPLES]:
            st.text(line)
    list_messages(corpus, members, "hot_spot_messages", step)


def _choose_task(saved: SavedCorpus, kind: Kind) -> Computation:
    if kind != "matters":
        return Incidents(corpus_id=saved.id) if kind == "incidents" else Returns(corpus_id=saved.id)
    grains: dict[Grain, str] = {"broad": _("Broad"), "usual": _("Usual"), "narrow": _("Narrow")}
    advice = _("Choose broad if one matter is split in several groups, and narrow if a group mixes matters.")
    grain = pick(_("Grouping"), grains, "grouping", "usual", format_func=grains.__getitem__, help=advice)
    return HotSpots(corpus_id=saved.id, grain=grain)


def _choose_order(ranked: pd.DataFrame) -> pd.DataFrame:
    orders = {"pressing": _("Most pressing")}
    orders |= {name: headers()[name] for name in ("messages", "writers", "growth", "likes") if name in ranked}
    orders |= {"last": _("Most recent")} if ranked["last"].notna().any() else {}
    order = pick(_("Ranked by"), orders, "order", format_func=orders.__getitem__)
    return ranked if order == "pressing" else ranked.sort_values(order, ascending=False, kind="stable")


def _timeline(corpus: Corpus, kind: Kind, members: pd.Index, among: pd.Index) -> tuple[pd.Index, str]:
    """Draw when the members came. Return those of the column that is clicked, and its name."""
    if (times := corpus.times[members]).isna().all():
        return members, ""
    if kind == "incidents":
        show_chart(hours_chart(times), width="stretch")
        return members, ""
    steps, caption = periods(corpus.times[among])
    chart = column_chart(steps[members], _(caption)).properties(height=190)
    step = clicked(chart, f"timeline_{hash(tuple(members))}")
    return (members[steps[members] == step], step) if step else (members, "")


def _explanation(kind: Kind, ranked: pd.DataFrame, period: Period | None) -> str:
    if kind == "incidents":
        return _(
            "An incident is a burst of messages about one thing in one place, far above that thing's usual "
            "rate there. The largest and briefest come first."
        )
    if kind == "returns":
        return _(
            "A matter came back if a message tells of an earlier answer and says that the trouble goes on, "
            "or if it came after the time of a reply on the same matter."
        )
    if "heat" not in ranked:
        return ""
    parts = [_("the writers") if "writers" in ranked else _("the messages")]
    parts += [_("any growth")] if "growth" in ranked else []
    parts += [_("half the square root of the likes")] if "likes" in ranked else []
    notes = [_("Heat = {parts}.", parts=" + ".join(parts))]
    if period and "growth" in ranked:
        notes.append(
            _(
                "Growth is the messages from {first} to {last}, less those that the matter would have had at "
                "its share of as many days before.",
                first=period.recent().first.date(),
                last=period.last.date(),
            )
        )
    return " ".join(notes)
