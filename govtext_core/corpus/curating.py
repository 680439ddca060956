"""The analyst's edits, as changes to a `Curation`."""

import re
from collections.abc import Iterable

from govtext_core.corpus.corpus import Curation
from govtext_core.i18n import UserError
from govtext_core.tables.cells import label_key


def with_names(curation: Curation, column: str, names: dict[str, str], classes: Iterable[str]) -> Curation:
    """Give some of the column's `classes` new names. "" sets one aside, and its own name restores it."""
    before = curation.renamed.get(column, {})
    present = {name: before.get(name, name) for name in classes}
    # A new name that differs from another class's only in case or width means that class.
    spellings = {label_key(shown): shown for name, shown in present.items() if name not in names}
    renamed = before | {
        name: spellings.setdefault(label_key(new), new.strip()) for name, new in names.items()
    }
    if not any(renamed.get(name, name) for name in present):
        raise UserError("At least one class must stay.")
    changed = {old: new for old, new in renamed.items() if old != new}
    return curation.model_copy(update={"renamed": curation.renamed | {column: changed}})


def word_list(typed: str) -> tuple[str, ...]:
    """The entries of a list that was typed or pasted, a line each or between commas."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(r"[\n\t,，、;；]", typed)))))


def phrase_list(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, phrases))))
