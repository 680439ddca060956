"""What a corpus's labels are called in a table's heading."""

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import _
from govtext_core.tables.header_words import meaning_of


def label_heading(corpus: Corpus) -> str:
    """Call them departments where the label column's name says that they are, and labels otherwise."""
    return _("Department") if "department" in meaning_of(corpus.roles.label or "").groups else _("Label")
