from govtext_core.i18n import _
from govtext_core.tables.roles import label_columns, reply_time_column
from pages.views.corpus.classes import edit_classes
from pages.views.corpus.edits import edit_words, phrases
from pages.views.corpus.shape import crossed, overview, reply_times
from pages.views.corpus.texts import class_terms, finder, near_duplicates
from pages.widgets.context import need_corpus
from pages.widgets.controls import open_view
from pages.widgets.text import heading

heading(_("Corpus"), _("What are these messages like, and what should be mended before training?"))
saved = need_corpus()
corpus = saved.open()
columns, replied = label_columns(corpus.table, corpus.roles), reply_time_column(corpus.table, corpus.roles)

# Each view's title, whether this corpus has what it needs, and what draws it.
views = {
    "overview": (_("Overview"), True, lambda: overview(saved)),
    "terms": (_("Distinctive terms"), True, lambda: class_terms(saved)),
    "search": (_("Search"), True, lambda: finder(saved, columns)),
    "duplicates": (_("Near-duplicates"), True, lambda: near_duplicates(saved)),
    "cross": (_("Cross-table"), len(columns) > 1, lambda: crossed(saved, columns)),
    "replies": (
        _("Time to reply"),
        replied and saved.roles.time,
        lambda: reply_times(saved, columns, replied),
    ),
    "phrases": (_("Phrases to strip"), True, lambda: phrases(saved)),
    "classes": (_("Edit classes"), saved.roles.label, lambda: edit_classes(saved)),
    "words": (_("Dictionary and stop words"), True, lambda: edit_words(saved)),
}
view = open_view({name: title for name, (title, fits, _draw) in views.items() if fits})
views[view][2]()
