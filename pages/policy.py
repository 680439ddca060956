import streamlit as st

from govtext_core.charts.reliability import coverage_chart, reliability_chart
from govtext_core.evaluation.assignments import on_test_rows
from govtext_core.evaluation.promise import Answers
from govtext_core.i18n import _
from govtext_core.routing.policy import ROUTE
from govtext_core.training.plan import Plan
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.demo import PROMISE
from pages.widgets.charts import show_chart
from pages.widgets.context import guarded, is_demo, need_run, point_to, workspace
from pages.widgets.marking import showing
from pages.widgets.review.cases import Cases
from pages.widgets.review.promise import show_outcome, show_verdict, tested_answers
from pages.widgets.text import heading, plain, section

heading(_("Routing policy"), _("How many messages can be routed without a person, at the accuracy you need?"))
run = need_run()
learned = find_corpus(workspace(), run.corpus_id) if run.corpus_id else None
showing(learned.name if learned else "", is_demo(run))
kept = run.router.policy
validation, test = Answers.on_validation_rows(run.router), tested_answers(run)
if not len(validation):
    point_to("train", _("This model had no validation messages, so it holds every message."), _("Train"))

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    label, now = _("The accuracy that automatic routing must keep"), 100 * kept.accuracy
    percent = st.slider(
        label, min(70.0, now), max(99.5, now), now, 0.5, "%.1f%%", key=f"accuracy_{run.id}", width=520
    )
    router = run.router.promising(round(percent / 100, 6))
    policy = router.policy
    st.button(
        _("Save with the model"),
        type="primary",
        disabled=policy == kept,
        on_click=guarded(run.set_router),
        args=(router,),
    )
    saved = _("“{model}” now promises {accuracy:.1%}.", model=run.name, accuracy=kept.accuracy)
    st.caption(plain(saved if policy == kept else f"{_('Not saved yet.')} {saved}"))

if is_demo(run) and run.record.plan.accuracy == PROMISE:
    st.caption(
        _(
            "The demo starts at {promise:.0%}, not the usual {usual:.0%}: that takes more messages to prove. "
            "Move the slider to see what it costs.",
            promise=PROMISE,
            usual=Plan().accuracy,
        )
    )

expected = validation.outcome(policy)
origin = _(
    "The thresholds come from {n:,} validation messages, of which they route {share:.1%}.",
    n=len(validation),
    share=expected.at[ROUTE, "share"],
)
if test is None:
    st.info(origin + " " + _("There are no test messages here to check them on."))
    show_outcome(expected, policy)
else:
    checked = test.outcome(policy)
    show_verdict(checked.loc[ROUTE], policy.accuracy)
    show_outcome(checked, policy)
    st.caption(
        origin + " " + _("The cards check them on {n:,} test messages, with 95% intervals.", n=len(test))
    )

answers = {_("validation"): validation} | ({_("test"): test} if test else {})
coverage, reliability = st.columns(2, gap="large")
with coverage:
    section(_("What accuracy costs"))
    st.caption(_("The more is routed, the more is wrong. The dashed line is the accuracy you named."))
    show_chart(
        coverage_chart({name: rows.coverage_curve() for name, rows in answers.items()}, policy.accuracy)
    )
with reliability:
    section(_("Reliability"))
    name, rows = list(answers.items())[-1]
    st.caption(
        _(
            "On the dashed line, confidence means what it says. Mean gap ({rows}): {gap:.1%}.",
            rows=name,
            gap=rows.calibration_error(),
        )
    )
    show_chart(reliability_chart(rows.reliability()))

if test and learned:
    routed = run.predictions[test.decisions(policy) == ROUTE]
    assignments = on_test_rows(run.corpus, routed, run.name)
    cases = Cases(learned, run.corpus, run)
    cases.offer_undo()
    cases.show(assignments.shown(assignments.astray), _("Test messages that would be routed wrongly"))
