"""The two views of the hot spots page: single matters, and the broad topics."""

import pandas as pd
import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.columns import column_chart
from govtext_core.charts.trends import topics_chart
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.heat import Period, likes, rank
from govtext_core.explore.hotspots import FEWEST, Grain, Groups
from govtext_core.explore.overview import periods
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks.hotspots import HotSpots, Topics
from pages.widgets.charts import clicked, selected
from pages.widgets.controls import linked, switch
from pages.widgets.jobs import computed
from pages.widgets.tables import listed, show_table
from pages.widgets.text import plain, section


def hot_spots(saved: SavedCorpus) -> None:
    corpus = saved.open()
    controls = st.container(horizontal=True, gap="medium")
    ordering = controls.container(width="content")
    grains: dict[Grain, str] = {"broad": _("Broad"), "usual": _("Usual"), "narrow": _("Narrow")}
    with controls:
        grain = switch(
            _("Grouping"),
            grains,
            "grouping",
            "usual",
            help=_(
                "Choose broad if one matter is split in several groups, and narrow if a group mixes matters."
            ),
        )
        period, rows = _choose_period(saved)
    if not (folder := computed(HotSpots(corpus_id=saved.id, grain=grain))):
        return
    groups = Groups.load(folder).within(rows, FEWEST)
    if groups.members.empty:
        st.info(_("No {n} messages here are about the same matter.", n=FEWEST))
        return
    ranked = rank(corpus, groups.members["group"], period)
    headers = {"heat": _("Heat"), "messages": _("Messages"), "writers": _("Writers")}
    headers |= {"growth": _("Growth"), "likes": _("Likes")}
    headers = {figure: header for figure, header in headers.items() if figure in ranked}
    if len(headers) == 2:  # with nothing but the messages to go by, heat would only repeat them
        del headers["heat"]
    with ordering:
        order = switch(_("Ranked by"), headers, "order")
    ranked = ranked.sort_values(order, ascending=False, kind="stable")
    group = _choose_group(groups, ranked, headers, f"{folder.name}_{order}_{period}")
    _explain(ranked, period)
    section(plain(groups.names["title"][group]))
    st.caption(plain(groups.names["terms"][group]))
    members, step = groups.rows(group), None
    if period:
        steps, caption = periods(corpus.times[rows])
        if step := clicked(column_chart(steps[members], _(caption)), f"timeline_{group}_{period}"):
            members = members[steps[members] == step]
    _list(corpus, members, "hot_spot_messages", step or "")


def _choose_group(groups: Groups, ranked: pd.DataFrame, headers: dict[str, str], version: str) -> int:
    table = pd.DataFrame({"#": range(1, len(ranked) + 1)}, ranked.index)
    table[_("Most typical title")] = groups.names["title"]
    table = table.join(ranked[list(headers)].rename(columns=headers))
    table[_("Terms")] = groups.names["terms"]
    columns = {
        "#": st.column_config.NumberColumn(width=40),
        _("Most typical title"): st.column_config.TextColumn(width=300),
        _("Terms"): st.column_config.TextColumn(width=300),
        _("Heat"): st.column_config.ProgressColumn(
            format="%d", max_value=int(ranked["heat"].max()), width=90
        ),
    }
    if st.session_state.get("hot_spots_version") != version:  # a new ranking starts from its first row
        st.session_state.update(hot_spots_version=version, hot_spots={"selection": {"rows": [0]}})
    event = show_table(
        table,
        "hot_spots",
        height=min(36 * len(table) + 38, 290),
        column_config=columns,
        on_select="rerun",
        selection_mode="single-row-required",
    )
    return ranked.index[next((row for row in event.selection.rows if row < len(ranked)), 0)]


def _explain(ranked: pd.DataFrame, period: Period | None) -> None:
    parts = [_("the writers") if "writers" in ranked else _("the messages")]
    parts += [_("any growth")] if period else []
    parts += [_("the square root of the likes")] if "likes" in ranked else []
    notes = [_("Heat = {parts}.", parts=" + ".join(parts))] if len(ranked.columns) > 2 else []
    if period:
        notes.append(
            _(
                "Growth is the messages of the {days} days to {last}, less those of the {days} days before.",
                days=period.recent().days,
                last=period.last.date(),
            )
        )
    st.caption(" ".join([*notes, _("Tick a row to read its messages, the most typical first.")]))


def topics_over_time(saved: SavedCorpus) -> None:
    corpus = saved.open()
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        count = switch(_("Number of topics"), {n: str(n) for n in (6, 12, 18, 24)}, "topics", 12)
        period, rows = _choose_period(saved)
        shares = bool(period) and st.toggle(
            _("Share of the period"), **linked("shares", (False, True), False)
        )
    if not (folder := computed(Topics(corpus_id=saved.id, count=count))):
        return
    topics = Groups.load(folder).within(rows).named()
    if topics.empty:
        st.info(_("No message of this period has a topic."))
    elif period:
        steps, caption = periods(corpus.times[rows])
        steps = steps[topics.index]
        st.caption(
            f"{_(caption)} · {_('Each message counts under its strongest topic. Click to read them.')}"
        )
        for cell in selected(topics_chart(topics, steps, shares), f"topics_{folder.name}_{period}", "cell"):
            inside = topics.index[(topics == cell["topic"]) & (steps == cell["step"])]
            _list(corpus, inside, "topic_messages", f"{cell['topic']} · {cell['step']}")
    else:
        st.caption(_("This corpus has no times, so only the topics' sizes are shown. Click one to read it."))
        if topic := clicked(bar_chart(topics.value_counts(), _("Messages")), f"topics_{folder.name}"):
            _list(corpus, topics.index[topics == topic], "topic_messages", topic)


def _choose_period(saved: SavedCorpus) -> tuple[Period | None, pd.Index]:
    """The period and its rows. Until it is narrowed, messages with no time count too."""
    times = saved.open().times
    whole = Period.of(times)
    if whole is None or whole.days == 1:
        return None, times.index
    ends = whole.first.date(), whole.last.date()
    first, last = st.slider(
        _("Period"), *ends, ends, format="YYYY-MM-DD", width=300, key="period", bind="query-params"
    )
    period = Period(pd.Timestamp(first), pd.Timestamp(last))
    return period, times.index if period == whole else times.index[period.holds(times)]


def _list(corpus: Corpus, rows: pd.Index, key: str, what: str) -> None:
    liked = likes(corpus, rows)
    listed(corpus, rows, key, what, None if liked is None else liked.to_frame(_("Likes")))
