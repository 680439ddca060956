import streamlit as st

from govtext_core.charts.confusion import Shares, confusion_chart
from govtext_core.i18n import _
from pages.widgets.context import need_run, point_to
from pages.widgets.scores import headline, per_class
from pages.widgets.tables import show_messages
from pages.widgets.text import heading, section

heading(_("Misroutes"), _("Which departments' messages go astray, and where to?"))
run = need_run()
if run.corpus_id is None or run.predictions.empty:
    point_to("train", _("This model has no test messages in this workspace."), _("Train"))
scores, predictions = run.scores, run.predictions
headline(scores)

section(_("Confusion matrix"))
views: dict[Shares, str] = {"counts": _("Counts"), "rows": _("By row"), "columns": _("By column")}
shares = st.segmented_control(
    _("Confusion matrix"),
    views,
    default="counts",
    required=True,
    format_func=views.__getitem__,
    label_visibility="collapsed",
)
event = st.altair_chart(
    confusion_chart(scores.confusion, shares, _("Label"), _("Suggested")),
    on_select="rerun",
    key=f"matrix_{run.id}",
)
for cell in event.selection["cell"]:
    rows = predictions[
        (predictions["label"] == cell["label"]) & (predictions["predicted"] == cell["predicted"])
    ]
    show_messages(
        run.corpus,
        rows[["confidence"]].rename(columns={"confidence": _("Confidence")}),
        "cell",
        [_("Confidence")],
    )
section(_("By class"))
per_class(scores)
