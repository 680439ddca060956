"""A table of messages, with the role of each column."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from govtext_core.corpus.duplicates import linked_groups, near_duplicate_groups
from govtext_core.corpus.follow_ups import quotable, quoted_numbers
from govtext_core.i18n import UserError
from govtext_core.progress import SILENT, Progress
from govtext_core.tables.cells import as_labels, as_message, as_text, as_times
from govtext_core.tables.reading import Source, read_table
from govtext_core.tables.roles import Roles, guess_roles
from govtext_core.text.closing_request import is_usual
from govtext_core.text.language import Language, detect_language
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation

# The two columns that mark a file of originals and their augmented copies.
SOURCE_ID, AUGMENTATION = "source_id", "augmentation"


class Curation(BaseModel, frozen=True):
    """The analyst's edits to a corpus, kept beside the file's own cells."""

    # By label column. Classes with one new name are merged, and those with "" are set aside.
    renamed: dict[str, dict[str, str]] = {}
    dictionary: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    stripped: tuple[str, ...] = ()
    # None stands for the language's own list. No cached result depends on it, and their keys hold the `repr`.
    urgent_words: tuple[str, ...] | None = Field(default=None, repr=False)

    def renamed_in(self, column: str | None) -> dict[str, str]:
        """Return the new name of each renamed class of this label column."""
        return self.renamed.get(column or "", {})


@dataclass(frozen=True, eq=False)
class Corpus:
    """`table` holds the user's cells untouched. Everything else is derived, and shares its index."""

    table: pd.DataFrame
    roles: Roles
    curation: Curation = field(default_factory=Curation)
    corrections: dict[int, str] = field(default_factory=dict)  # a supervisor's labels, by row

    def __len__(self) -> int:
        return len(self.table)

    def text(self, column: str | None) -> pd.Series:
        if column is None:
            return pd.Series("", self.table.index, dtype="str")
        if column not in self.table:
            raise UserError("The file has no column named {column}.", column=column)
        return as_text(self.table[column])

    @cached_property
    def messages(self) -> pd.DataFrame:
        """`title` and `body`, as text, beside the user's other columns."""
        others = self.table.drop(columns=[self.roles.title, self.roles.body], errors="ignore")
        return others.assign(
            title=as_message(self.text(self.roles.title)), body=as_message(self.text(self.roles.body))
        )

    def opening_words(self, row: int) -> str:
        """Return the start of a message's title or body, by which a sentence can name it."""
        return (self.messages.at[row, "title"] or self.messages.at[row, "body"])[:30]

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Results that others work out from the messages, which a corpus with corrected labels takes over."""
        return {}

    @cached_property
    def labels(self) -> pd.Series:
        """Each message's class, or "" where it has none."""
        labels = as_labels(self.text(self.roles.label))
        labels[list(self.corrections)] = list(self.corrections.values())
        return labels.replace(self.renamed)

    @property
    def renamed(self) -> dict[str, str]:
        return self.curation.renamed_in(self.roles.label)

    @cached_property
    def preparation(self) -> Preparation:
        return self.preparation_from(self.table.index)

    def preparation_from(self, rows: pd.Index) -> Preparation:
        """Returns the text preparation, where only these rows say whether operators close with a request."""
        # jieba would split a name such as 市住建局, so the class names join the dictionary.
        names = sorted(name for name in self.labels.unique() if 1 < len(name) < 20 and name.isalpha())
        return Preparation(
            language=self.language,
            dictionary=(*names, *self.curation.dictionary),
            stop_words=self.curation.stop_words,
            stripped=self.curation.stripped,
            cuts_requests=is_usual(normalise(self.messages["body"][rows[:: len(rows) // 2000 + 1]].tolist())),
        )

    @cached_property
    def times(self) -> pd.Series:
        return as_times(
            self.table[self.roles.time] if self.roles.time else self.text(None), self.roles.day_first
        )

    @cached_property
    def known_times(self) -> pd.Series:
        """`times`, or none at all if they are ambiguous: for work that is only better for having them."""
        try:
            return self.times
        except UserError:
            return as_times(self.text(None))

    @cached_property
    def place_columns(self) -> pd.DataFrame:
        """The place columns as text, the widest first. One that is the label would give the answer away."""
        columns = [name for name in self.roles.places if name in self.table and name != self.roles.label]
        return pd.DataFrame({name: self.text(name) for name in columns}, self.table.index)

    @cached_property
    def ids(self) -> pd.Series:
        """Each row's own id, or else a digest of its text, which stays the same in another file."""
        ids = self.text(self.roles.id)
        if (lacking := ids == "").any():
            ids[lacking] = [f"m{digest:016x}" for digest in self.digests[lacking]]
        repeat = ids.groupby(ids).cumcount()
        return ids.where(repeat == 0, ids + "-" + repeat.astype("str"))

    @cached_property
    def digests(self) -> pd.Series:
        return pd.util.hash_pandas_object(self.messages[["title", "body"]], index=False, categorize=False)

    @cached_property
    def language(self) -> Language:
        sample = self.messages.iloc[:: len(self) // 500 + 1]
        return detect_language((sample["title"] + " " + sample["body"]).tolist())

    @cached_property
    def is_copy(self) -> pd.Series:
        augmented = {SOURCE_ID, AUGMENTATION} <= set(self.table)
        return self.text(AUGMENTATION if augmented else None) != ""

    @cached_property
    def earlier_rows(self) -> pd.Series:
        """For each follow-up, the row of the message whose number it quotes."""
        return self._first_quoted_rows(self.messages, self._quoted_numbers)

    @cached_property
    def _quoted_numbers(self) -> pd.Series:
        has_numbers = len(quotable(self.text(self.roles.id))) > 0  # if not, the texts need no searching
        return quoted_numbers(self.messages if has_numbers else self.messages.iloc[:0])

    def quoted_rows(self, messages: pd.DataFrame) -> pd.Series:
        """Return, under each follow-up's index, the row of this corpus whose number it quotes first.

        The messages need not be the corpus's own, and only they are searched.
        """
        return self._first_quoted_rows(messages, quoted_numbers(messages))

    def _first_quoted_rows(self, messages: pd.DataFrame, quoted: pd.Series) -> pd.Series:
        if self.roles.id in messages:  # a message may state its own number
            quoted = quoted[quoted != as_text(messages[self.roles.id]).to_numpy()[quoted.index]]
        if quoted.empty:
            return pd.Series(index=messages.index[:0], dtype=np.int64)
        numbers = self.text(self.roles.id)[~self.is_copy]
        numbers = numbers[numbers.isin(quoted)].drop_duplicates(keep=False)
        rows = quoted.map(pd.Series(numbers.index, numbers)).dropna().astype(np.int64)
        rows = rows.groupby(level=0).first()
        return rows.set_axis(messages.index[rows.index])

    @cached_property
    def groups(self) -> pd.Series:
        """Near-duplicates, and a chain of follow-ups, share a number and stay on one side of any split."""
        alike = self.near_duplicates
        links = alike.to_numpy()[self._follow_up_links()]
        merged = linked_groups(links[:, (links >= 0).all(axis=0)], alike.to_numpy().max(initial=0) + 1)
        return alike.where(alike < 0, merged[alike])

    def _follow_up_links(self) -> np.ndarray:
        """Return two rows of places that tie each quoting message to all messages with a quoted number."""
        quoted, numbers = self._quoted_numbers, self.text(self.roles.id).reset_index(drop=True)
        carriers = numbers[numbers.isin(quoted) & ~self.is_copy.to_numpy()]
        first = carriers.drop_duplicates()
        linked = pd.concat([quoted, carriers]).map(pd.Series(first.index, first)).dropna()
        return np.array([linked.index, linked], dtype=np.int64)

    @cached_property
    def near_duplicates(self) -> pd.Series:
        """Near-duplicates share a number. A copy has its source's, or -1 if that is not in the file."""
        return self._near_duplicates(SILENT)

    def find_groups(self, progress: Progress) -> pd.Series:
        """Returns `groups`, for a caller that shows progress: they take a large corpus some time."""
        if "near_duplicates" not in vars(self):
            vars(self)["near_duplicates"] = self._near_duplicates(progress)  # where cached_property looks
        return self.groups

    def _near_duplicates(self, progress: Progress) -> pd.Series:
        originals = self.messages[~self.is_copy]
        prepare = Preparation(language=self.language).texts
        groups = pd.Series(-1, self.table.index)
        if len(originals):
            titles, bodies = prepare(originals["title"].tolist()), prepare(originals["body"].tolist())
            found = near_duplicate_groups(titles, bodies, self.language, progress)
            groups[~self.is_copy] = found.astype(np.int64)
        if self.is_copy.any():
            sources = self.text(SOURCE_ID)
            of_source = groups[~self.is_copy].groupby(sources[~self.is_copy])
            # Two files can use one id for different messages; then the source is not known.
            known = of_source.first()[of_source.nunique() == 1]
            groups[self.is_copy] = sources[self.is_copy].map(known).fillna(-1).astype(np.int64)
        return groups


def read_corpus(
    *sources: Source,
    title: str | None = None,
    body: str | None = None,
    label: str | None = None,
    time: str | None = None,
    places: Sequence[str] | None = None,
    day_first: bool | None = None,
    progress: Progress = SILENT,
) -> Corpus:
    """Read one file or several. Roles that are not named are guessed."""
    table = read_table(*sources, progress=progress)
    return Corpus(
        table,
        guess_roles(
            table, title=title, body=body, label=label, time=time, places=places, day_first=day_first
        ),
    )
