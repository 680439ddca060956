"""The broad topics of a corpus, over time."""

import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.trends import topics_chart
from govtext_core.explore.groups import Groups
from govtext_core.explore.overview import periods
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks.hotspots import Topics
from pages.views.hotspots.choices import choose_period, list_messages
from pages.widgets.charts import clicked, selected
from pages.widgets.controls import linked, switch
from pages.widgets.jobs import computed


def topics_over_time(saved: SavedCorpus) -> None:
    corpus = saved.open()
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        count = switch(_("Number of topics"), {n: str(n) for n in (6, 12, 18, 24)}, "topics", 12)
        period, rows = choose_period(corpus)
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
            list_messages(corpus, inside, "topic_messages", f"{cell['topic']} · {cell['step']}")
    else:
        st.caption(_("This corpus has no times, so only the topics' sizes are shown. Click one to read it."))
        if topic := clicked(bar_chart(topics.value_counts(), _("Messages")), f"topics_{folder.name}"):
            list_messages(corpus, topics.index[topics == topic], "topic_messages", topic)
