"""The desk of one label column: what a model said of each message that came, and what waits for a person."""

import json
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.earlier_orders import earlier_labels
from govtext_core.corpus.urgency import URGENT_WORDS, words_found, words_found_in
from govtext_core.explore.similar_cases import agreed_label, similar_cases
from govtext_core.i18n import N_, UserError
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.dispatch import for_todays_classes
from govtext_core.tables.cells import PADDING, as_text, label_key
from govtext_core.tables.header_words import meaning_of
from govtext_core.tables.roles import label_columns
from govtext_core.workspace import decisions, routed_batches, service
from govtext_core.workspace.appending import append_typed
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.opening import CONFIRMED_TOGETHER
from govtext_core.workspace.routed_batches import RoutedBatch
from govtext_core.workspace.runs import SavedRun, list_runs

# From the study of citizens' tweets that the `intent` model follows.
INTENTS = {
    N_("complaint"): N_("Says that something is not good enough."),
    N_("announcement"): N_("Makes a fact or an event publicly known."),
    N_("news item"): N_("Reports current events, as the press does."),
    N_("personal fact"): N_("Tells of the writer's own life."),
    N_("personal opinion"): N_("Gives the writer's view, praise included."),
    N_("request"): N_("Asks for a particular thing to be done."),
    N_("notification"): N_("Points out a problem so that it can be dealt with."),
    N_("question"): N_("Asks for information."),
    N_("proposal"): N_("Puts forward an idea or a plan."),
}
SENTIMENTS = N_("positive"), N_("neutral"), N_("negative")
LONGEST_NAME = 60
_LIKELY = 0.5  # a suggestion that is more often wrong than right is not recommended
_MOST_KINDS = 2  # columns such as type and category that are shown with a message


@dataclass(frozen=True)
class Desk:
    """One label column of a corpus, as it was when first asked: make another to see a change."""

    saved: SavedCorpus
    column: str

    @cached_property
    def corpus(self) -> Corpus:
        return self.saved.labelled_by(self.column)

    @cached_property
    def batches(self) -> list[RoutedBatch]:
        return routed_batches.list_batches(self.saved, self.column)

    @cached_property
    def routed(self) -> pd.DataFrame:
        """What the model said of each row on arrival, in today's names, with `batch`, `run_id` and `when`."""
        return self._flagged(self._in_todays_names(self._answers))

    @property
    def urgent_words(self) -> pd.Series:
        """The words that make each message urgent. Today's list decides, whichever model routed it."""
        return words_found_in(self.corpus)

    def _flagged(self, answers: pd.DataFrame) -> pd.DataFrame:
        return answers.assign(**{URGENT_WORDS: self.urgent_words[answers.index]})

    @cached_property
    def _answers(self) -> pd.DataFrame:
        return routed_batches.answers(self.saved, self.column)

    def _in_todays_names(self, answers: pd.DataFrame) -> pd.DataFrame:
        runs = {run.id: run for run in list_runs(self.saved.workspace, with_deleted=True)}
        by_model = [
            runs[run_id].in_file_names(said, self.corpus) if run_id in runs else said
            for run_id, said in answers.groupby("run_id")
        ]
        return (
            for_todays_classes(pd.concat(by_model).loc[answers.index], self.corpus) if by_model else answers
        )

    @property
    def unrouted(self) -> pd.Index:
        """Rows with no label that no model has spoken on."""
        corpus = self.corpus
        return corpus.table.index[(corpus.labels == "") & ~corpus.is_copy].difference(self._answers.index)

    def waiting(self, decision: str) -> pd.Index:
        """Return the rows that got this decision and have no label yet, in order of arrival."""
        return self.undecided(self.routed.index[self.routed["decision"] == decision])

    def undecided(self, rows: pd.Index) -> pd.Index:
        """Return those of the rows that have no label, and were not given to a class that is set aside."""
        return rows[(self.corpus.labels[rows] == "").to_numpy() & ~rows.isin([*self.corpus.corrections])]

    def suggestions(self, rows: pd.Index, run: SavedRun) -> pd.DataFrame:
        """Return what `run` says of these rows, in today's names. It is asked about each row once."""
        stored = self._answers.loc[self._answers.index.intersection(rows)]
        stored = stored[stored["run_id"] == run.id]
        if len(others := rows.difference(stored.index)):
            asked = self._remembered(others, run)
            stored = pd.concat([stored, asked]) if len(stored) else asked
        return self._flagged(run.in_todays_names(stored.loc[rows], self.corpus).assign(run_id=run.id))

    def suggestion(self, row: int, run: SavedRun | None) -> pd.DataFrame | None:
        """Like `suggestions`, for one row. With no run, it is what was said on arrival, if anything was."""
        if run:
            return self.suggestions(pd.Index([row]), run)
        return self._in_todays_names(self._answers.loc[[row]]) if row in self._answers.index else None

    def advice(self, rows: pd.Index, adviser: SavedRun) -> pd.Series:
        """Return the classes that a model of another label column gives these rows."""
        corpus = self.saved.labelled_by(adviser.record.roles.label)
        return adviser.in_todays_names(self._remembered(rows, adviser), corpus)["predicted"]

    def answer(self, message: pd.DataFrame, run: SavedRun) -> pd.Series:
        """Return what `run` says of one message that is not stored."""
        found = words_found(message, self.corpus.curation.urgent_words, self.corpus.language)
        return (
            run.in_todays_names(self._ask(run, message), self.corpus).assign(**{URGENT_WORDS: found}).iloc[0]
        )

    def _ask(self, run: SavedRun, messages: pd.DataFrame, progress: Progress = SILENT) -> pd.DataFrame:
        """Ask the model, and tell it where the orders went that the messages quote."""
        corpus = self.saved.labelled_by(run.record.roles.label)
        routed = run.router.route(messages, progress, earlier=earlier_labels(corpus, messages))
        return routed.drop(columns=URGENT_WORDS)  # answers are kept, and the list may change

    def _remembered(self, rows: pd.Index, run: SavedRun) -> pd.DataFrame:
        """Return the model's answers, and ask it only about rows that this process has not asked about."""
        kept = _kept_answers(run.router, self.saved.path, self.saved.revision, self.saved.roles)
        known = kept.get("answers")
        if known is None or len(new := rows.difference(known.index)):
            said = self._ask(run, self.corpus.messages.loc[rows if known is None else new])
            kept["answers"] = known = said if known is None else pd.concat([known, said])
        return known.loc[rows]

    def recommendation(self, row: int, run: SavedRun | None) -> str | None:
        """Return the class to put forward: the model's if it is likely, or else that of the similar cases."""
        if run is None:
            return None
        said, precedents = self.suggestions(pd.Index([row]), run).iloc[0], self.precedents(run)
        name = said["predicted"]
        if said["confidence"] < _LIKELY:
            name = agreed_label(precedents, similar_cases(precedents, self.corpus.messages.loc[[row]]))
        return name if name in self.classes(run) else None

    def facts(self, rows: pd.Index) -> pd.DataFrame:
        """Return the cells that say which order each message is: its number, time, type and place."""
        roles, table = self.corpus.roles, self.corpus.table.loc[rows]
        kinds = [name for name in _file_columns(self.saved) if "category" in meaning_of(name).groups]
        names = [roles.id, roles.time, *kinds[:_MOST_KINDS], *roles.places]
        return pd.DataFrame(
            {name: as_text(table[name]) for name in names if name and name != self.column}, rows
        )

    def precedents(self, run: SavedRun) -> Corpus:
        """Return the corpus to find similar cases in: the one that the model learned from, if it is here."""
        return self.corpus if run.corpus_id in (None, self.saved.id) else run.corpus

    def classes(self, run: SavedRun | None) -> list[str]:
        """Return today's classes. Those of a column that was begun here keep their order and their keys."""
        read, scope = self.saved.workspace.read, (self.saved.id, self.column)
        names = []
        if begun := read("SELECT classes FROM label_columns WHERE corpus_id = ? AND name = ?", *scope):
            used = "SELECT label FROM decisions_not_undone WHERE corpus_id = ? AND label_column = ?"
            added = read(f"{used} GROUP BY label ORDER BY min(id)", *scope)
            names = [*json.loads(begun[0]["classes"]), *(row["label"] for row in added)]
        renamed, used_today = self.corpus.renamed, set(self.corpus.labels.unique())
        learned = run.class_names(self.corpus).values() if run else ()
        others = used_today.union(name for name in learned if renamed.get(name) != "")
        return [
            name for name in dict.fromkeys([*(renamed.get(n, n) for n in names), *sorted(others)]) if name
        ]

    def route(self, run: SavedRun, rows: pd.Index, name: str, who: str, progress: Progress = SILENT) -> None:
        """Keep what the model says of these rows. The first model that routes here goes into service."""
        if (rows := rows.difference(self._answers.index)).empty:
            return
        routed = self._ask(run, self.corpus.messages.loc[rows], progress)
        with self.saved.workspace.writing() as database:
            self.saved.current()
            routed_batches.keep_answers(database, self.saved, self.column, run.id, name, routed)
            if service.in_service(self.saved, self.column) is None:
                service.append_promotion(database, self.saved, self.column, run, who)

    def decide(
        self,
        row: int,
        label: str,
        who: str,
        reason: str = "",
        run: SavedRun | None = None,
        seen: str | None = None,
        is_new: bool = False,
    ) -> int | None:
        """Log a label beside the suggestion that it answers. Return the entry's id; None if it stands.

        It is refused if the row's label is no longer the one `seen`, which is this desk's unless given.
        A name that is no class makes one only with `is_new`.
        """
        classes = {label_key(name): name for name in self.classes(run)}
        if not is_new and label_key(label) not in classes:
            raise UserError("There is no class named {name}.", name=label)
        label = classes.get(label_key(label)) or _checked_name(label)
        said = self.suggestion(row, run)
        run_id = None if said is None else said.at[row, "run_id"]
        seen = self.corpus.labels[row] if seen is None else seen
        entries = decisions.record(self.saved, [row], [label], who, reason, said, run_id, self.column, [seen])
        return next(iter(entries), None)

    def confirm(self, rows: pd.Index, run: SavedRun, who: str) -> list[int]:
        """Give each row its suggestion, in one step of the log. Return the entries' ids."""
        said, seen = self.suggestions(rows, run), self.corpus.labels[rows].tolist()
        if closed := sorted(set(said["predicted"]) - set(self.classes(run))):
            raise UserError("There is no class named {name}.", name=closed[0])
        labels = said["predicted"].tolist()
        return decisions.record(
            self.saved, rows, labels, who, CONFIRMED_TOGETHER, said, run.id, self.column, seen
        )

    def keep_typed(self, cells: dict[str, str], run: SavedRun, who: str, token: str) -> int:
        """Add a typed message with the model's answer, and return its row. A `token` is kept only once."""
        appended = append_typed(self.saved, cells, who, token)
        Desk(appended.saved, self.column).route(run, pd.Index(appended.added), "", who)
        return appended.added[0]


def desk_columns(saved: SavedCorpus) -> list[str]:
    """Return the label column, those that were begun or served here, and the file's other possible ones."""
    begun = saved.workspace.read(
        "SELECT name FROM label_columns WHERE corpus_id = ? ORDER BY rowid", saved.id
    )
    served = [promotion.column for promotion in service.promotions(saved)]
    names = [saved.roles.label, *(row["name"] for row in begun), *served, *_file_columns(saved)]
    return [name for name in dict.fromkeys(names) if name]


def begin_column(saved: SavedCorpus, name: str, classes: list[str]) -> str:
    """Make a label column with no labels yet. If the corpus has no label column, this one becomes it."""
    name = _checked_name(name)
    distinct = json.dumps([*{label_key(label): _checked_name(label) for label in classes}.values()])
    with saved.workspace.writing() as database:
        current, begun = saved.current(), (saved.id, name, distinct)
        same = "SELECT 1 FROM label_columns WHERE corpus_id = ? AND name = ? AND classes = ?"
        if database.execute(same, begun).fetchall():
            return name
        if label_key(name) in map(
            label_key, ["title", "body", *current.open().table, *desk_columns(current)]
        ):
            raise UserError("There is already a column named {column}; choose another name.", column=name)
        database.execute("INSERT INTO label_columns VALUES (?, ?, ?)", begun)
        saved.adopt_label(database, name)
    return name


def _checked_name(typed: str) -> str:
    if not 0 < len(name := " ".join(typed.strip(PADDING).split())) <= LONGEST_NAME:
        raise UserError("A name needs from 1 to {n} characters.", n=LONGEST_NAME)
    return name


def _file_columns(saved: SavedCorpus) -> list[str]:
    """Return the file's possible label columns. A message more does not change them, so they are kept."""
    table = saved.open().table
    kept = _kept_columns(saved.path, saved.revision, saved.roles, tuple(table), saved.rows.bit_length())
    if "columns" not in kept:
        kept["columns"] = label_columns(table, saved.roles)
    return kept["columns"]


@lru_cache(maxsize=4)
def _kept_columns(*key: Hashable) -> dict[str, list[str]]:
    """Return the same dictionary for the same key. The caller fills it, as a table cannot be in the key."""
    return {}


@lru_cache(maxsize=4)
def _kept_answers(*key: Hashable) -> dict[str, pd.DataFrame]:
    """Like `_kept_columns`, for one model's answers."""
    return {}
