from govtext_core.i18n import _
from pages.views.hotspots.lists import ranked_groups
from pages.views.hotspots.topics import topics_over_time
from pages.widgets.context import need_corpus
from pages.widgets.controls import open_view
from pages.widgets.text import heading

heading(_("Hot spots"), _("What has suddenly happened, and which matters do many people keep writing about?"))
saved = need_corpus()
views = {"incidents": _("Incidents")} if saved.roles.time else {}
views |= {"matters": _("Standing matters"), "returns": _("Came back"), "topics": _("Topics over time")}
match open_view(views):
    case "incidents" | "matters" | "returns" as kind:
        ranked_groups(saved, kind)
    case _:
        topics_over_time(saved)
