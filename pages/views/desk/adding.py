"""Adding a later export: first what it would do, and afterwards the way back."""

from datetime import datetime

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.matching import NEW, NO_ROW, TWICE, as_export_of, reused_ids
from govtext_core.i18n import _
from govtext_core.tables.reading import Source, read_table
from govtext_core.workspace.appending import (
    Addition,
    append,
    decisions_lost,
    group_edits_lost,
    last_addition,
    undo_addition,
)
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.jobs import wake
from govtext_core.workspace.previewing import DECIDED, FILLED, Preview, preview
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.tasks.desk import BatchRouting
from pages.views.desk.batches import start_routing
from pages.widgets.actions import action_button, confirmed_button
from pages.widgets.context import visitor, workspace
from pages.widgets.files import empty_uploaders, say_sheets_left_out, upload_identity, uploaded, uploader_key
from pages.widgets.incidents import batch_incidents
from pages.widgets.tables import message_numbers, show_messages, show_table
from pages.widgets.text import corpus_name, plain


def load_batch(saved: SavedCorpus, desk: Desk | None, run: SavedRun | None) -> None:
    def read(*sources: Source) -> Corpus:
        return as_export_of(saved.open(), read_table(*sources))

    key = uploader_key("batch")
    if (upload := uploaded(key, read, f"{saved.id} {saved.roles}")) is None:
        if addition := last_addition(saved):
            _undo_button(saved, addition)
            if addition.name and run is None:  # with a model, they are shown with the routed batch
                batch_incidents(saved, pd.Index(addition.rows))
        return
    name, export = upload
    wake(workspace(), BatchRouting.lane)
    say_sheets_left_out(export.table)
    token = str(upload_identity())
    # Each choice is None until the visitor makes it, and the core then goes by the evidence.
    keys = {choice: f"{choice}_{hash(token):x}" for choice in ("add_alike", "replace_labels")}
    choices = {choice: st.session_state.get(key) for choice, key in keys.items()}
    planned = preview(saved, export.table, **choices)
    _summary(saved, planned)
    _choices(planned, keys)

    def add() -> str:
        appended = append(saved, export.table, visitor(), name, planned, token, **choices)
        empty_uploaders()
        if desk and run and appended.added:
            start_routing(desk, run, name, (appended.added.start, appended.added.stop))
        return _(
            "Added {n} messages, and took {labels} labels for earlier ones from the file.",
            n=len(appended.added),
            labels=appended.relabelled,
        )

    words = _("Add and route") if run else _("Add to the corpus")
    target = saved.id, token, *choices.values(), len(planned.new), len(planned.taken)
    action_button(words, add, "addition", target, busy=_("Reading"), type="primary")
    _lists(saved, planned)


def _summary(saved: SavedCorpus, planned: Preview) -> None:
    kinds, filled = planned.matches.kinds, int((planned.labels["outcome"] == FILLED).sum())
    sentences = [
        _(
            "{new} messages are new to {corpus}, and {known} are there already.",
            new=len(planned.new),
            known=int((planned.matches.rows != NO_ROW).sum()),
            corpus=corpus_name(saved),
        )
    ]
    if twice := int((kinds == TWICE).sum()):
        sentences.append(_("{n} rows repeat another row of the file.", n=twice))
    if len(planned.labels):
        replaced = len(planned.taken) - filled
        sentences.append(_("{filled} labels will be filled in, and {n} replaced.", filled=filled, n=replaced))
    st.write(plain(" ".join(sentences)))
    if reused := reused_ids(saved.open(), planned.export, planned.matches):
        st.warning(_("{n} of the new ones have the number of another message; both will be kept.", n=reused))


def _choices(planned: Preview, keys: dict[str, str]) -> None:
    def ask(question: str, answers: dict[bool | None, str], choice: str) -> None:
        st.radio(question, answers, format_func=answers.__getitem__, horizontal=True, key=keys[choice])

    if count := planned.matches.alike:
        ask(
            _(
                "{n} rows have the words of a stored message, but no number or time shows that they are it.",
                n=count,
            ),
            {None: _("Skip them where the files overlap"), False: _("Skip all"), True: _("Add all")},
            "add_alike",
        )
    if count := int((~planned.labels["outcome"].isin([FILLED, DECIDED])).sum()):
        if planned.looks_older:
            question = _(
                "The file has another label for {n} messages, and looks older than what is stored.", n=count
            )
        else:
            question = _("The file has another label for {n} messages.", n=count)
        answers = {True: _("Take the file's"), False: _("Keep the stored ones")}
        ask(
            question,
            {None: answers[not planned.looks_older], planned.looks_older: answers[planned.looks_older]},
            "replace_labels",
        )


def _lists(saved: SavedCorpus, planned: Preview) -> None:
    corpus, export, kinds, labels = saved.open(), planned.export, planned.matches.kinds, planned.labels
    numbers = message_numbers(corpus).astype("str")
    skipped = {
        _("Why it is skipped"): kinds.map({kind: _(kind) for kind in kinds.unique()}),
        _("Stored as"): planned.matches.rows.map(numbers),
    }
    changes = {
        _("Label column"): labels["column"],
        _("Stored"): labels["before"],
        _("In the file"): labels["after"],
        _("Outcome"): labels["outcome"].map(_),
    }
    counts = {
        _("New"): len(planned.new),
        _("Skipped"): len(kinds) - len(planned.new),
        _("Other labels"): len(labels),
    }
    new_tab, skipped_tab, labels_tab = st.tabs([f"{name} ({count:,})" for name, count in counts.items()])
    with new_tab:
        show_table(planned.new, "new_messages", subject=_("New"))
    with skipped_tab:
        show_messages(export, pd.DataFrame(skipped)[kinds != NEW], "skipped", subject=_("Skipped"))
    with labels_tab:
        table = pd.DataFrame(changes).set_axis(labels["row"].to_numpy())
        show_messages(corpus, table, "other_labels", subject=_("Other labels"))


def _undo_button(saved: SavedCorpus, addition: Addition) -> None:
    name, decided = addition.name or _("a typed message"), decisions_lost(saved, addition)
    warning = _(
        "The {n} messages that came with “{name}” are removed for good, and the {labels} labels that it gave "
        "to earlier ones are taken back.",
        name=name,
        n=len(addition.rows),
        labels=len(addition.effects.entries),
    )
    if decided:
        warning += " " + _("{n} of its messages have been decided since; those decisions go too.", n=decided)
    if edits := group_edits_lost(saved, addition):
        warning += " " + _("The {n} edits that were made on Hot spots since are lost.", n=edits)

    def undo() -> str:
        undo_addition(saved, addition, visitor(), decided)
        return _("Adding “{name}” has been undone.", name=name)

    when = datetime.fromtimestamp(int(addition.at))
    with st.container(horizontal=True, vertical_alignment="center"):
        confirmation, target = _("Undo adding “{name}”", name=name), (saved.id, addition.id, decided)
        confirmed_button(
            _("Undo the last addition"),
            warning,
            confirmation,
            undo,
            "addition",
            target,
            icon=":material/undo:",
        )
        st.caption(plain(_("“{name}”, added by {who} at {when}.", name=name, who=addition.who, when=when)))
