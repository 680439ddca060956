"""What is saved, loaded and served: a model with its text preparation, calibration and routing policy."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from govtext_core.corpus.class_names import respelled
from govtext_core.corpus.cleaning import EMPTY, left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.urgency import URGENT_WORDS, words_found
from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import Model, Span
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.answers import AS_WRITTEN, WAYS, Answers, ranking
from govtext_core.routing.calibration import calibrate
from govtext_core.routing.confidence import PLACES, ConfidenceModel
from govtext_core.routing.keywords import keywords
from govtext_core.routing.novelty import Novelty
from govtext_core.routing.policy import Offer, Policy, best_offer
from govtext_core.routing.stacking import Stacked, Stacker
from govtext_core.routing.units import Units
from govtext_core.tables.html_text import without_html
from govtext_core.tables.reading import Source, read_table
from govtext_core.tables.roles import Roles, guess_roles
from govtext_core.text.preparation import joined
from govtext_core.text.threads import in_threads

RANKED_COLUMNS = (("predicted", "confidence"), ("second", "second_confidence"), ("third", "third_confidence"))
_BATCH = 2500  # messages between reports of progress
_NONE_EARLIER = pd.Series(dtype="str")


@dataclass(frozen=True, eq=False)
class Router:
    """Its methods take messages as they were written: a table with `title`, `body` and any of `inputs`."""

    name: str  # the model's, in the registry
    model: Model[Any]
    units: Units  # its classes; the model's are their functions
    roles: Roles  # of the corpus that it learned from
    renamed: dict[str, str]  # that corpus's merged and renamed classes
    temperature: float
    novelty: Novelty
    stacker: Stacker | None  # None where the text is all there is to go by
    confidence: ConfidenceModel | None  # None in formats 1 and 2, whose confidence is the probability
    held_out: dict[str, Answers]  # what a policy is drawn from
    policy: Policy
    urgent_words: tuple[str, ...] | None = None  # None stands for the language's own list
    stock_words: tuple[str, ...] = ()  # never keywords

    @property
    def classes(self) -> list[str]:
        return self.units.names

    @property
    def inputs(self) -> tuple[str, ...]:
        """The further columns that it reads where a message has them."""
        return self.stacker.inputs if self.stacker else ()

    def promising(self, accuracy: float) -> Self:
        """Returns the same router, with the thresholds that keep this accuracy."""
        return replace(self, policy=Policy.keeping(accuracy, self.held_out, self.classes))

    def offer(self) -> Offer | None:
        """Returns the highest lower accuracy at which it would route a fair share, if there is one."""
        return best_offer(self.policy.accuracy, self.held_out, self.classes)

    def predict_proba(self, messages: pd.DataFrame, earlier: pd.Series = _NONE_EARLIER) -> np.ndarray:
        """Returns a row for each message and a column for each of `classes`. `route` explains `earlier`."""
        messages, prepared = self._prepared(messages)
        return next(
            self._stacked(messages, prepared, self.model.predict_proba(prepared), earlier)
        ).probabilities

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        """Returns a dense vector for each message: how the model sees it."""
        return self.model.embed(self._prepared(messages)[1])

    def explain(self, messages: pd.DataFrame, classes: Collection[str] | None = None) -> list[list[Span]]:
        """Returns the words that speak for each message's predicted class, or for its one of `classes`."""
        if classes is None:
            numbers = self.predict_proba(messages).argmax(axis=1)
        else:
            numbers = np.array([*map(self.classes.index, classes)], dtype=int)
        return self.model.explain(
            self.model.preparation.messages(messages), self.units.function_numbers[numbers]
        )

    def route(
        self,
        messages: pd.DataFrame,
        progress: Progress = SILENT,
        with_keywords: bool = True,
        earlier: pd.Series = _NONE_EARLIER,
    ) -> pd.DataFrame:
        """Returns each message's three likeliest classes with their confidence, a decision, and keywords.

        With the keywords come the words that make it urgent, if it has any.
        `earlier` has, under a follow-up's index, the class of the order that it quotes. The router knows
        that by itself for the orders that it learned from.
        """
        return self._route(messages, progress, with_keywords, earlier, [()])[0]

    def tested(self, messages: pd.DataFrame, labels: pd.Series, progress: Progress = SILENT) -> pd.DataFrame:
        """Returns each message's `label`, and then the columns of `route` up to the decision."""
        return self.tested_each_way(messages, labels, progress)[AS_WRITTEN]

    def tested_each_way(
        self, messages: pd.DataFrame, labels: pd.Series, progress: Progress = SILENT
    ) -> dict[str, pd.DataFrame]:
        """Returns `tested` for the messages as they are, and as they would be without each clue."""
        hidden = [clues for clues in WAYS if set(clues) <= set(self.stacker.clues if self.stacker else ())]
        tables = self._route(messages, progress, False, _NONE_EARLIER, hidden)
        for table in tables:
            table.insert(0, "label", labels)
        return {WAYS[clues]: table for clues, table in zip(hidden, tables, strict=True)}

    def tested_on(self, corpus: Corpus, progress: Progress = SILENT) -> dict[str, pd.DataFrame]:
        """Returns `tested_each_way` for every labelled message of a file. Augmented copies are left out."""
        labels = self.known_labels(corpus)
        scored = (labels != "") & (left_out(corpus) != EMPTY) & ~corpus.is_copy
        return self.tested_each_way(corpus.messages[scored], labels[scored], progress)

    def _route(
        self,
        messages: pd.DataFrame,
        progress: Progress,
        with_keywords: bool,
        earlier: pd.Series,
        hidden: list[tuple[str, ...]],
    ) -> list[pd.DataFrame]:
        language = self.model.preparation.language

        def route_batch(start: int) -> list[pd.DataFrame]:
            batch, prepared = self._prepared(messages.iloc[start : start + _BATCH])
            if with_keywords:
                uncalibrated, shares = self.model.predict_and_weigh(prepared)
            else:
                uncalibrated = self.model.predict_proba(prepared)
            familiar = self.novelty.grades(joined(prepared), language)
            tables = []
            for probabilities, _, clues in self._stacked(batch, prepared, uncalibrated, earlier, hidden):
                columns = self._columns(probabilities, familiar, clues)
                if with_keywords:
                    columns["keywords"] = self._keywords(prepared, uncalibrated, shares, probabilities)
                    columns[URGENT_WORDS] = words_found(batch, self.urgent_words, language).array
                tables.append(pd.DataFrame(columns, batch.index))
            return tables

        starts, routed = range(0, max(len(messages), 1), _BATCH), []
        progress(N_("Routing messages"))
        for tables in in_threads(route_batch, starts, self.model.threads):
            routed.append(tables)
            progress(N_("Routing messages"), len(routed) / len(starts))
        return [pd.concat(tables) for tables in zip(*routed, strict=True)]

    def _prepared(self, messages: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Returns the messages without HTML, and those as the model takes them."""
        for part in ("title", "body"):
            texts = messages[part].tolist()
            if (plain := list(map(without_html, texts))) != texts:
                messages = messages.assign(**{part: plain})
        return messages, self.model.preparation.messages(messages)

    def _stacked(
        self,
        messages: pd.DataFrame,
        prepared: pd.DataFrame,
        uncalibrated: np.ndarray,
        earlier: pd.Series,
        hidden: Collection[tuple[str, ...]] = ((),),
    ) -> Iterator[Stacked]:
        """Yields the final probabilities, once for each set of clues that is to be hidden."""
        probabilities = calibrate(uncalibrated, self.temperature)
        ways: Iterable[Stacked] = [Stacked.of_text_alone(probabilities)]
        if stacker := self.stacker:
            evidence = stacker.evidence(
                messages, prepared, probabilities, self._earlier_units(messages, earlier)
            )
            ways = (evidence.stacked(stacker.weights, clues) for clues in hidden)
        for way in ways:
            if self.confidence:
                way = way._replace(probabilities=self.confidence.corrected(way.probabilities, way.flags))
            yield way

    def _earlier_units(self, messages: pd.DataFrame, earlier: pd.Series) -> np.ndarray:
        if not (self.stacker and self.stacker.earlier_orders):
            return np.full(len(messages), -1)
        remembered = self.stacker.earlier_orders.quoted_by(messages, messages.get(self.roles.id))
        names = (
            respelled(earlier, self.classes, self.renamed).groupby(level=0).first().reindex(messages.index)
        )
        given = pd.Index(self.classes).get_indexer(names)
        return np.where(names.isna(), remembered, given)

    def _columns(self, probabilities: np.ndarray, familiar: np.ndarray, clues: np.ndarray) -> dict[str, Any]:
        places, columns = ranking(probabilities, 3), {}
        exact = np.take_along_axis(probabilities, places, axis=1)
        names, shown = np.array(self.classes, dtype=object)[places], exact.round(PLACES)
        for at, (name, confidence) in enumerate(RANKED_COLUMNS[: places.shape[1]]):
            columns[name], columns[confidence] = names[:, at], shown[:, at]
        decided_on = shown if self.confidence else exact  # an older model's thresholds lie between figures
        return columns | {"decision": self.policy.decide(names[:, 0], decided_on[:, :2], familiar, clues)}

    def _keywords(
        self, prepared: pd.DataFrame, uncalibrated: np.ndarray, shares: list[np.ndarray], final: np.ndarray
    ) -> list[str]:
        """`shares` speak for the model's own answer. Where evidence overruled it, they are made anew."""
        classes, shares = self.units.function_numbers[final.argmax(axis=1)], list(shares)
        if len(overruled := np.flatnonzero(classes != uncalibrated.argmax(axis=1))):
            anew = self.model.character_weights(prepared.iloc[overruled], classes[overruled])
            for row, own in zip(overruled, anew, strict=True):
                shares[row] = own
        return keywords(self.model.preparation, prepared, shares, self.stock_words)

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> pd.DataFrame:
        """Returns every row with its own columns, and then those of `route`."""
        return beside(corpus.table, self.route(corpus.messages, progress))

    def read(self, *sources: Source, progress: Progress = SILENT, **named: Any) -> Corpus:
        return self.corpus_of(read_table(*sources, progress=progress), **named)

    def corpus_of(self, table: pd.DataFrame, **named: Any) -> Corpus:
        """Returns the table as a corpus. Roles that are not named go to the columns it learned from."""
        chosen = {role: column for role, column in named.items() if column is not None}
        for role, column in self.roles.model_dump(include={"title", "body", "label"}).items():
            # The numbers of a file with no header say nothing about another file.
            if column in table and not column.isdigit() and column not in chosen.values():
                chosen.setdefault(role, column)
        return Corpus(table, guess_roles(table, **chosen))

    def known_labels(self, corpus: Corpus) -> pd.Series:
        """Returns the corpus's labels as this router spells them. An unknown one stays as it is."""
        if corpus.roles.label is None:
            raise UserError("No label column was found; name the one that holds the right answers.")
        return respelled(corpus.labels, self.classes, self.renamed)


def beside(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Joins both tables. A user's column that has one of the added names is kept as NAME_original."""
    for name in added.columns.intersection(table.columns):
        free = f"{name}_original"
        while free in table:
            free += "_original"
        table = table.rename(columns={name: free})
    return pd.concat([table, added], axis=1)
