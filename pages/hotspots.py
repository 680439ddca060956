from govtext_core.i18n import _
from pages.views.hotspots.groups import hot_spots, topics_over_time
from pages.widgets.context import need_corpus
from pages.widgets.controls import open_view
from pages.widgets.text import heading

heading(_("Hot spots"), _("Which matters do many people write about, and which are growing?"))
saved = need_corpus()
if open_view({"matters": _("Matters"), "topics": _("Topics over time")}) == "matters":
    hot_spots(saved)
else:
    topics_over_time(saved)
