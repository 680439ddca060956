from govtext_core.i18n import _
from govtext_core.workspace.desk import Desk, desk_columns
from pages.views.reports.bulletin import bulletin
from pages.views.reports.routing import misroutes, workload
from pages.widgets.context import need_corpus
from pages.widgets.controls import open_view
from pages.widgets.text import heading

heading(_("Reports"), _("What should a department, or your superiors, be shown?"))
saved = need_corpus()
desks = {column: desk for column in desk_columns(saved) if len((desk := Desk(saved, column)).routed)}

views = {"misroutes": (_("Misrouted messages"), lambda: misroutes(saved))}
if desks:
    views["workload"] = _("Suggested routing"), lambda: workload(desks)
views["bulletin"] = _("Bulletin"), lambda: bulletin(saved)
usual = "misroutes" if saved.roles.label else "bulletin"  # which needs no labels
views[open_view({view: title for view, (title, _draw) in views.items()}, usual)][1]()
