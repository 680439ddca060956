from functools import partial

import streamlit as st

from govtext_core.charts.reliability import coverage_chart, reliability_chart
from govtext_core.evaluation.assignments import on_test_rows
from govtext_core.evaluation.promise import calibration_error, coverage_curve, policy_outcome, reliability
from govtext_core.i18n import _
from govtext_core.routing.answers import AS_WRITTEN
from govtext_core.routing.policy import ROUTE
from govtext_core.training.findings import offer_sentence
from govtext_core.training.plan import Plan
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.demo import PROMISE
from pages.views.policy.checks import show_destinations, show_ways
from pages.widgets.actions import action_button
from pages.widgets.charts import show_chart
from pages.widgets.context import is_demo, need_run, point_to, workspace
from pages.widgets.marking import showing
from pages.widgets.review.cases import Cases
from pages.widgets.review.promise import show_outcome, show_verdict, tested_answers
from pages.widgets.text import heading, plain, section

heading(_("Routing policy"), _("How many messages can be routed without a person, at the accuracy you need?"))
run = need_run()
learned = find_corpus(workspace(), run.corpus_id) if run.corpus_id else None
showing(learned.name if learned else "", is_demo(run))
kept = run.router.policy
validation, test = run.router.held_out[AS_WRITTEN], tested_answers(run)
if not len(validation):
    point_to("train", _("This model had no validation messages, so it holds every message."), _("Train"))

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    label, now = _("The accuracy that automatic routing must keep"), 100 * kept.accuracy
    percent = st.slider(
        label, min(50.0, now), max(99.5, now), now, 0.5, "%.1f%%", key=f"accuracy_{run.id}", width=520
    )
    promise = round(percent / 100, 6)
    # A model that an earlier release saved keeps its own thresholds until another promise is chosen.
    router = run.router if promise == kept.accuracy else run.router.promising(promise)
    policy = router.policy
    action_button(
        _("Save with the model"),
        partial(run.set_router, router, seen=kept),
        "promise",
        (run.id, policy.accuracy),
        type="primary",
        disabled=policy.accuracy == kept.accuracy,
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

if sentence := offer_sentence(router):
    st.warning(sentence)

expected = policy_outcome(validation, policy)
origin = _(
    "The thresholds come from {n:,} validation messages, of which they route {share:.1%}.",
    n=len(validation),
    share=expected.at[ROUTE, "share"],
)
if test is None:
    st.info(origin + " " + _("There are no test messages here to check them on."))
    show_outcome(expected, policy)
else:
    checked = policy_outcome(test, policy)
    show_verdict(checked.loc[ROUTE], policy.accuracy)
    show_outcome(checked, policy)
    st.caption(
        origin + " " + _("The cards check them on {n:,} test messages, with 95% intervals.", n=len(test))
    )

answers = {_("validation"): validation} | ({_("test"): test} if test else {})
left, right = st.columns(2, gap="large")
with left:
    section(_("What accuracy costs"))
    st.caption(_("The more is routed, the more is wrong. The dashed line is the accuracy you named."))
    show_chart(
        coverage_chart({name: coverage_curve(rows) for name, rows in answers.items()}, policy.accuracy)
    )
with right:
    section(_("Reliability"))
    name, rows = list(answers.items())[-1]
    st.caption(
        _(
            "On the dashed line, confidence means what it says. Mean gap ({rows}): {gap:.1%}.",
            rows=name,
            gap=calibration_error(rows),
        )
    )
    show_chart(reliability_chart(reliability(rows)))

left, right = st.columns(2, gap="large")
with left:
    show_ways(router, run, test)
with right:
    show_destinations(policy, name, rows)

if test and learned:
    routed = run.predictions[policy.decisions(test) == ROUTE]
    assignments = on_test_rows(run.corpus, routed, run.name)
    cases = Cases(learned, run.corpus, run)
    cases.offer_undo()
    cases.show(assignments.shown(assignments.astray), _("Test messages that would be routed wrongly"))
