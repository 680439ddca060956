from functools import partial

import pandas as pd
import streamlit as st

from govtext_core.corpus.label_heading import label_heading
from govtext_core.evaluation.suspects import suspects
from govtext_core.i18n import _
from govtext_core.workspace.opening import SUSPECT_CHECKED
from govtext_core.workspace.tasks.suspects import REFRESH, OutOfFold
from govtext_core.workspace.todays_labels import as_of_today
from pages.widgets.actions import action_button
from pages.widgets.context import need_corpus
from pages.widgets.controls import pick_or_none
from pages.widgets.explanation import show_similar
from pages.widgets.jobs import computed
from pages.widgets.review.cases import Cases
from pages.widgets.review.meanings import choose_labels
from pages.widgets.tables import download_table, numbered, with_numbers
from pages.widgets.text import heading, plain

A_PAGE, EXCERPT = 8, 220

heading(_("Suspect labels"), _("Which labels in the file are probably wrong?"))
saved = need_corpus()
st.caption(
    _(
        "Each message is predicted by a linear model that learned from neither it nor its near-duplicates, "
        "whichever model is chosen in the sidebar. The least likely labels come first. The file's own cells "
        "never change, and the list is worked out afresh after every {n} decisions.",
        n=REFRESH,
    )
    + " "
    + _(
        "Models learn from the labels that you change here, but their scores keep to the labels as they were."
    )
)
controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with controls:
    corpus = choose_labels(saved)
if (folder := computed(OutOfFold(corpus_id=saved.id, label=corpus.roles.label))) is None:
    st.stop()
predictions = OutOfFold.read(folder)
ranked, cases = suspects(corpus, predictions), Cases(saved, corpus, None, reason=SUSPECT_CHECKED)


def whole_list() -> pd.DataFrame:
    names = {
        "label": label_heading(corpus),
        "belief": _("Probability of the label"),
        "predicted": _("Suggested"),
    }
    figures = ranked[[*names]].round(4).rename(columns=names)
    cells = as_of_today(saved).table.drop(columns=corpus.roles.label, errors="ignore")
    return with_numbers(corpus, figures.join(cells, rsuffix="_in_file"))


with controls:
    only = pick_or_none(_("Class"), sorted(set(corpus.labels.unique()) - {""}), "class", _("All classes"))
    if only:
        ranked = ranked[ranked["label"] == only]
    download_table("Excel", whole_list, subject=only or "")
    counts = {"n": len(ranked), "of": len(predictions), "checked": len(corpus.corrections)}
    st.markdown(_("**{n:,}** suspect among {of:,} labels; {checked:,} decided so far.", **counts))
with st.container(height=42, border=False):  # of a fixed height, so that the buttons stay under the pointer
    cases.offer_undo()
if ranked.empty:
    st.success(_("No label here is in doubt."))
    st.stop()

cards = st.container()
page = st.pagination(-(-len(ranked) // A_PAGE), key=f"page_{saved.id}_{corpus.roles.label}_{only}")
for row, suspect in ranked.iloc[(page - 1) * A_PAGE : page * A_PAGE].iterrows():
    title, body = corpus.messages.loc[row, ["title", "body"]]
    label, predicted, body = suspect["label"], suspect["predicted"], " ".join(body.split())
    with cards.container(border=True, gap="xsmall", key=f"suspect_{row}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            change, keep = plain(_("Change to {name}", name=predicted)), plain(_("Keep {name}", name=label))
            for words, name, look in ((change, predicted, "primary"), (keep, label, "secondary")):
                target = saved.id, corpus.roles.label, row, label, name
                action_button(words, partial(cases.decide, row, name), "decide", target, type=look)
            cases.choose_label(row, _("Correct the label to"), hidden=True)
        chance = _("Probability of the label") + f" {suspect['belief']:.1%}"
        facts_line = f":gray[{plain(f'{numbered(corpus, row)} · {chance}')}]"
        with st.container(horizontal=True):
            st.markdown(f"**{plain(title)}** &ensp;{facts_line}" if title else facts_line, width="stretch")
            is_open = st.toggle(_("Whole text and similar messages"), key=f"open_{row}")
        st.text(body if is_open or len(body) <= EXCERPT else f"{body[:EXCERPT]}…")
        if is_open:
            show_similar(corpus, corpus.messages.loc[[row]], f"row_{row}")
