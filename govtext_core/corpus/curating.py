"""The analyst's edits, as changes to a `Curation`."""

import re
from collections.abc import Iterable

import pandas as pd

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.i18n import UserError
from govtext_core.tables.cells import as_labels, label_key


def with_names(curation: Curation, column: str, names: dict[str, str], classes: Iterable[str]) -> Curation:
    """Give classes new names; "" sets one aside. `classes` are those in the file's column.

    `names` has them as they are called today, so the classes that were merged into one go along with it.
    """
    before = curation.renamed_in(column)
    today = {name: before.get(name, name) for name in classes}
    # A new name that differs from another class's only in case or width means that class.
    spellings = {label_key(shown): shown for shown in today.values() if shown not in names}
    spelled = {old: spellings.setdefault(label_key(new), new.strip()) for old, new in names.items()}
    after = {name: spelled.get(shown, shown) for name, shown in today.items()}
    if not any(after.values()):
        raise UserError("At least one class must stay.")
    return _with_renamed(curation, column, before | after)


def as_in_the_file(curation: Curation, column: str, classes: Iterable[str]) -> Curation:
    """Undo the merging, renaming or setting aside of these classes of the file."""
    return _with_renamed(curation, column, curation.renamed_in(column) | {name: name for name in classes})


def _with_renamed(curation: Curation, column: str, names: dict[str, str]) -> Curation:
    changed = {old: new for old, new in names.items() if old != new}
    return curation.model_copy(update={"renamed": curation.renamed | {column: changed}})


def with_words(curation: Curation, name: str, seen: Iterable[str], wanted: Iterable[str]) -> Curation:
    """Change one of the lists as someone did who saw `seen` and left `wanted`."""
    return curation.model_copy(update={name: edited_list(getattr(curation, name), seen, wanted)})


def edited_list(stored: Iterable[str], seen: Iterable[str], wanted: Iterable[str]) -> tuple[str, ...]:
    """Add to and remove from `stored` only what differs from `seen`, so that a colleague's edits stay."""
    seen, wanted = set(seen), phrase_list(wanted)
    removed, added = seen - set(wanted), [word for word in wanted if word not in seen]
    return phrase_list([*(word for word in stored if word not in removed), *added])


def with_labels(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Write the corpus's labels into its label column of `table`, where they differ from the file's.

    If that replaces any label, the file's own are kept in a column that ends in `_original`.
    """
    if (column := corpus.roles.label) is None:
        return table
    cells, in_the_file = corpus.table[column], as_labels(corpus.text(column))
    if not (differs := corpus.labels != in_the_file).any():
        return table
    changed = {column: corpus.text(column).mask(differs, corpus.labels)}
    if (in_the_file[differs] != "").any() and f"{column}_original" not in table:
        changed[f"{column}_original"] = cells
    return table.assign(**changed)


def word_list(typed: str) -> tuple[str, ...]:
    """Return the entries of a list that was typed or pasted, a line each or between commas."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(r"[\n\t,，、;；]", typed)))))


def phrase_list(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, phrases))))
