"""The meanings of "misrouted", and what is said and drawn of them."""

import pandas as pd
import pytest

from govtext_core.charts.confusion import confusion_chart
from govtext_core.charts.flow import flow_chart
from govtext_core.charts.highlights import highlighted
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.evaluation import breakdowns
from govtext_core.evaluation.assignments import at_the_desk, first_against_final
from govtext_core.evaluation.confusing_terms import pulling_spans, pulling_terms
from govtext_core.evaluation.findings import department_findings, findings, total
from govtext_core.evaluation.metrics import Scores
from govtext_core.evaluation.misroutes import balance, most_confused
from govtext_core.i18n import UserError
from govtext_core.models.contract import Span
from govtext_core.text.preparation import joined
from tests import samples

NAMES = ["Roads", "Parks", "Water", "Zoo"]
SCORES = Scores(pd.DataFrame([[88, 9, 3, 0], [4, 46, 0, 0], [1, 5, 14, 0], [0, 0, 0, 3]], NAMES, NAMES))


def assignments_of(table, **curation):
    roles = samples.ROLES.model_copy(update={"time": "day" if "day" in table else None})
    return first_against_final(Corpus(table, roles, Curation(**curation)), "first")


@pytest.fixture
def table():
    """Ten messages about transport that mention tuition went first to education."""
    table = samples.table(30, "en").assign(first=lambda rows: rows["department"])
    astray = table.index[table["department"] == "transport"][:10]
    table.loc[astray, "first"] = "education"
    table.loc[astray, "content"] += " tuition"
    return table


def test_findings_name_the_loser_the_receiver_the_overlap_and_the_small_classes():
    assert [total(SCORES), *findings(SCORES)] == [
        "Misrouted: 22 of 173 messages, or 12.7%.",
        "Roads loses the most messages: 12 of its 100. The largest part, 9, goes to Parks.",
        "Water loses the largest share of its messages: 30.0%, 6 of 20.",
        "Parks receives the most that belong elsewhere: 14. The largest part, 9, belongs to Roads.",
        "Roads and Parks are often confused: 9 of the first's messages go to the second, "
        "and 4 the other way.",
        "Too few messages to judge (under 20): Zoo (3).",
    ]


def test_findings_where_nothing_went_astray():
    labels = pd.Series(["a", "b"] * 20)
    assert findings(Scores.of(labels, labels)) == []
    assert "%" not in total(Scores.of(labels[:4], labels[:4]))
    assert department_findings(SCORES, "Zoo")[:2] == [
        "Zoo loses none of its 3 messages.",
        "Zoo receives none that belong elsewhere.",
    ]


def test_findings_list_no_class_without_messages_and_count_many_small_ones():
    labels = pd.Series(["big"] * 30 + [f"small {number}" for number in range(9)])
    said = findings(Scores.of(labels, labels.mask(labels.index < 2, "only receives")))
    assert said[-1] == "9 classes have too few messages to judge (under 20 each, 9 together)."
    assert "(0)" not in " ".join(said)


def test_a_cropped_matrix_keeps_the_largest_misroute_and_the_shares_of_the_whole():
    only = most_confused(SCORES.confusion, 2)
    cells = confusion_chart(SCORES.confusion, "rows", "", "", only).data
    assert only.tolist() == ["Roads", "Parks"]
    assert cells["value"].tolist() == [0.88, 0.09, 0.08, 0.92]


def test_another_spelling_a_merged_class_or_a_blank_is_no_misroute(table):
    table.loc[1, "first"], table.loc[2, "first"], table.loc[4, "first"] = " EDUCATION", "", "schools"
    assignments = assignments_of(table, renamed={"department": {"schools": "education"}})
    assert len(assignments.table) == len(table) - 1
    assert assignments.pairs[["label", "predicted", "messages"]].to_numpy().tolist() == [
        ["transport", "education", 10]
    ]
    assert balance(assignments.scores.confusion).loc["education"].tolist() == [30, 0, 10]


def test_the_desk_is_compared_only_where_a_model_spoke(table):
    corpus = Corpus(table, samples.ROLES, corrections={0: "health", 1: "education", 2: "transport"})
    decisions = pd.DataFrame({"suggested": ["transport", "education", None], "confidence": [0.6, 0.7, None]})
    assignments = at_the_desk(corpus, decisions)
    assert assignments.table.index.tolist() == [0, 1]
    assert assignments.astray.to_numpy().tolist() == [["health", "transport", 0.6]]


def test_the_term_that_pulls_messages_across_is_found(table):
    assignments = assignments_of(table)
    terms = pulling_terms(assignments, assignments.pairs)[0].split()
    assert terms[0] == "tuition"
    assert not set(terms) & set(samples.TOPICS["en"]["transport"].split())


def test_the_marked_words_speak_for_where_a_message_went(table):
    table.loc[0, "content"] = "bus taxi tuition homework"
    assignments = assignments_of(table)
    [text] = joined(assignments.corpus.messages.loc[[0]])
    weights = {text[span.start : span.end]: span.weight for span in pulling_spans(assignments, 0)}
    assert weights["tuition"] > 0 > weights["bus"]


def test_a_label_column_is_broken_down_by_todays_labels(table):
    curation = Curation(renamed={"department": {"education": "schools"}})
    assignments = first_against_final(Corpus(table, samples.ROLES, curation, {2: "transport"}), "first")
    sizes = breakdowns.by_column(assignments, "department").value_counts()
    assert sizes[sizes > 0].to_dict() == {"transport": 31, "schools": 30, "environment": 29}
    assert breakdowns.by_column(assignments, "first").value_counts()["schools"] == 40


def test_errors_by_time_and_the_trend_of_a_department(table):
    assignments = assignments_of(table.assign(day=["2026-03-02"] * 15 + ["2026-03-04"] * 74 + [""]))
    rates = breakdowns.error_rates(assignments, breakdowns.by_time(assignments))
    assert rates[["messages", "astray"]].to_numpy().tolist() == [[15, 5], [74, 5]]
    assert breakdowns.trend(assignments, "transport")["lost"].tolist() == [5, 0, 5]
    assert breakdowns.trend(assignments, "education")["received"].tolist() == [5, 0, 5]
    with pytest.raises(UserError, match="no time"):
        breakdowns.by_time(assignments_of(table))


@pytest.mark.parametrize(
    ("cells", "first", "last"),
    [
        ([*range(89), None], "0–14", "(blank)"),
        ([10, 9] * 45, "9", "10"),
        (["app"] * 30 + [f"street {number}" for number in range(60)], "app", "(all others)"),
        ([""] * 90, "(blank)", "(blank)"),
    ],
)
def test_any_column_is_cut_into_few_bands_that_hold_every_message(table, cells, first, last):
    assignments = assignments_of(table.assign(extra=cells))
    rates = breakdowns.error_rates(assignments, breakdowns.by_column(assignments, "extra"))
    assert (rates.index[0], rates.index[-1]) == (first, last)
    assert rates[["messages", "astray"]].sum().tolist() == [90, 10]
    assert len(rates) <= 22


def test_markup_in_a_message_or_a_class_stays_text():
    page = highlighted("<i>a</i> bus & <b>", [Span(9, 12, 2.0), Span(15, 18, -1.0), Span(3, 4, 0.01)], 8)
    assert page.startswith("<b>&lt;i&gt;a&lt;/i&gt;</b><br><mark")
    assert ">bus</mark> &amp; <mark" in page
    assert page.endswith('dotted">&lt;b&gt;</mark>')
    pairs = pd.DataFrame({"label": ["<a href='x'>"], "predicted": ["b"], "messages": [1]})
    assert flow_chart(pairs, {}, "", "").data[0].node.label == ("&lt;a href='x'&gt;", "b")
