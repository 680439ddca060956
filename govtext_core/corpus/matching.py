"""Which rows of a later export a corpus already has."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import LANGUAGES, N_, UserError, catalogue
from govtext_core.tables.cells import as_text
from govtext_core.tables.roles import guess_roles
from govtext_core.tables.stacking import row_keys, spelled_as_in
from govtext_core.text.preparation import joined

# What a row of an export can be.
NEW, KNOWN, EDITED = N_("new"), N_("there already"), N_("there already, with an edited text")
SAME_WORDS, TWICE = N_("the same words as a stored message"), N_("twice in the file")
NO_ROW = -1
CO_HANDLER = N_("Co-handler")  # in the desk's workbook, a row that has one is on two sheets

# These are judgements, not tuned figures. Each errs towards adding a row, which loses nothing.
_NEIGHBOURS = 3  # rows this close together in both files are a run
_OVERLAP_TEXTS, _OVERLAP_SHARE = 3, 0.2  # fewer same texts than this can be citizens who wrote alike
_KEPT_BY_AN_EDIT, _KEPT_IF_SAME_MINUTE = 0.9, 0.6  # of the shorter text's character trigrams


@dataclass(frozen=True, eq=False)
class Matches:
    """What each row of an export is, and which of the corpus's rows it is."""

    kinds: pd.Series
    rows: pd.Series  # NO_ROW for those that are NEW or TWICE
    alike: int  # rows that have a stored message's words, with no number or minute to prove that they are it


def as_export_of(corpus: Corpus, table: pd.DataFrame) -> Corpus:
    """Return the table under the corpus's column names and roles. A role that it has no column for is None.

    An id or a time that the corpus lacks is taken from the table.
    """
    table = table.set_axis(spelled_as_in(corpus.table.columns, table.columns), axis="columns")
    table = table.reset_index(drop=True)
    roles = corpus.roles.single
    # A label is never guessed: another column of classes would put wrong answers into training.
    wanted = [role for role, name in roles.items() if role != "label" and (name or role in ("id", "time"))]
    if lacking := [role for role in wanted if roles[role] not in table]:
        with suppress(UserError):
            guessed = guess_roles(table.drop_duplicates()).single
            found = {role: name for role in lacking if (name := guessed[role]) and name not in corpus.table}
            roles |= {role: name for role, name in found.items() if roles[role] is None}
            table = table.rename(columns={name: roles[role] for role, name in found.items()})
    if corpus.roles.body not in table:
        raise UserError("The file has no column named {column}.", column=corpus.roles.body)
    present = {role: name if name in table else None for role, name in roles.items()}
    places = tuple(name for name in corpus.roles.places if name in table)
    return Corpus(table, corpus.roles.model_copy(update={**present, "places": places}))


def match(corpus: Corpus, export: Corpus, add_alike: bool | None = None) -> Matches:
    """Find the export's rows in the corpus, by the strongest evidence first.

    `add_alike` says whether the rows that are only `Matches.alike` are new. Unless it is given, they are new
    except where the files overlap: where they run in the same order in both, or are many.
    """
    ours, theirs = _keys(corpus), _keys(export)
    kinds, rows = pd.Series(NEW, theirs.index), pd.Series(NO_ROW, theirs.index)
    kinds[_on_a_second_sheet(export.table)] = TWICE

    def pairs(keys: list[str], our_test: str = "any", their_test: str = "any") -> pd.Series:
        """Pair unsettled rows that agree on `keys`, among those that pass each side's test in `_keys`."""
        free = ours[ours[our_test] & ~ours.index.isin(rows)]
        return _paired(free[keys], theirs.loc[theirs[their_test] & (kinds == NEW), keys])

    def settle(found: pd.Series, kind: str) -> None:
        rows[found.index], kinds[found.index] = found, kind

    settle(by_id := pairs(["id", "text"], "has_id", "has_id"), KNOWN)
    kinds[(kinds == NEW) & theirs["has_id"] & export.table.duplicated()] = TWICE
    settle(pairs(["text", "time"], "has_clock", "has_clock"), KNOWN)
    settle(pairs(["text", "time"], "day_only", "has_time"), KNOWN)
    settle(pairs(["text", "time"], "has_time", "day_only"), KNOWN)

    free, left = ours[~ours.index.isin(rows)], theirs[kinds == NEW]
    alike = _same_words(free, left)
    if add_alike is not True:
        settle(alike if add_alike is False else _overlap(free, left, alike), SAME_WORDS)

    same_id = pairs(["id"], "has_id", "has_id")
    # Where most ids come with other texts, the file numbers its rows afresh, and an id alone says nothing.
    settle(_edits(corpus, export, same_id, ids_hold=len(same_id) <= len(by_id)), EDITED)
    return Matches(kinds, rows, len(alike))


def reused_ids(corpus: Corpus, export: Corpus, matches: Matches) -> int:
    """Count the export's new rows that carry the id of another message."""
    ids = export.text(export.roles.id)[matches.kinds == NEW]
    return int(((ids != "") & ids.isin(corpus.text(corpus.roles.id))).sum())


def _keys(corpus: Corpus) -> pd.DataFrame:
    """Return each row's id, text and time, and the tests that `match` chooses rows by."""
    ids = corpus.text(corpus.roles.id)
    times = corpus.known_times.dt.floor("min")  # Excel drops a CSV's seconds
    return pd.DataFrame(
        {
            "id": ids,
            "text": corpus.digests,
            "time": times,
            "any": True,
            "has_id": ids != "",
            "has_time": times.notna(),
            "no_time": times.isna(),
            "has_clock": times > times.dt.normalize(),
            "day_only": times.notna() & (ids == ""),  # no number could tell it from another of that day
        }
    )


def _on_a_second_sheet(table: pd.DataFrame) -> pd.Series:
    """Mark every second copy of a shared message, which the desk's workbook gives to both departments."""
    shared = pd.Series(False, table.index)
    for column in table.columns.intersection(
        [catalogue(code).get(CO_HANDLER, CO_HANDLER) for code in LANGUAGES]
    ):
        shared |= as_text(table[column]) != ""
    copies = row_keys(table[shared].astype("str")).get_level_values(1)
    shared[shared] = copies % 2 == 1
    return shared


def _same_words(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    """Pair the rows that have the same text, unless their times differ."""
    found = _paired(ours[["text", "time"]], theirs[["text", "time"]])
    for our_test, their_test in (("no_time", "any"), ("any", "no_time")):
        free, left = ours.drop(found), theirs.drop(found.index)
        found = pd.concat(
            [found, _paired(free.loc[free[our_test], ["text"]], left.loc[left[their_test], ["text"]])]
        )
    return found.sort_index()


def _overlap(ours: pd.DataFrame, theirs: pd.DataFrame, alike: pd.Series) -> pd.Series:
    """Pair the rows that two files have in common, but not citizens who happened on the same words."""
    repeated = pd.concat([side["text"][side["text"].duplicated()] for side in (ours, theirs)])
    unique = alike[~theirs["text"][alike.index].isin(repeated)]
    follows = (unique.diff().abs() <= _NEIGHBOURS) & (unique.index.to_series().diff() <= _NEIGHBOURS)
    runs = unique[follows | follows.shift(-1, fill_value=False)]
    steps = np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1)
    near_ours, near_theirs = (np.add.outer(np.asarray(rows), steps).ravel() for rows in (runs, runs.index))
    in_runs = _same_words(ours[ours.index.isin(near_ours)], theirs[theirs.index.isin(near_theirs)])

    left = theirs.drop(in_runs.index)
    others = _same_words(ours.drop(in_runs), left)
    # A number or a time of its own speaks for a new message, so then it takes several texts.
    fewest = _OVERLAP_TEXTS if (left["has_id"] | left["has_time"]).any() else 1
    are_many = len(others) >= _OVERLAP_SHARE * len(left) and left["text"][others.index].nunique() >= fewest
    return pd.concat([in_runs, others]) if are_many else in_runs


def _edits(corpus: Corpus, export: Corpus, same_id: pd.Series, ids_hold: bool) -> pd.Series:
    """Of the pairs that share an id, keep those whose texts are much alike and whose times do not differ."""
    ours, theirs = (_keys(corpus).loc[same_id].set_axis(same_id.index), _keys(export).loc[same_id.index])
    same_minute = ours["has_clock"] & (ours["time"] == theirs["time"])
    times_agree = (ours["time"] == theirs["time"]) | ours["no_time"] | theirs["no_time"]
    pairs = same_id[same_minute | (times_agree & ids_hold)]
    texts = joined(corpus.messages.loc[pairs]), joined(export.messages.loc[pairs.index])
    return pairs[np.array([*map(_is_edit, *texts, same_minute[pairs.index])], dtype=bool)]


def _is_edit(stored: str, later: str, same_minute: bool) -> bool:
    """Say whether the later text keeps enough of the stored one's character trigrams to be an edit of it."""
    texts = ("".join(text.split()) for text in (stored, later))
    shorter, longer = sorted(
        ({text[at : at + 3] for at in range(max(len(text) - 2, 1))} for text in texts), key=len
    )
    kept = len(shorter & longer) / len(shorter)
    if same_minute:
        return kept >= _KEPT_IF_SAME_MINUTE
    return kept >= _KEPT_BY_AN_EDIT and 2 * len(shorter) >= len(longer)


def _paired(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    """Return our row for those of theirs that have the same keys. Repeats pair off in order."""
    places = row_keys(ours).get_indexer(row_keys(theirs))
    return pd.Series(ours.index[places[places >= 0]], theirs.index[places >= 0])
