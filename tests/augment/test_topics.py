import numpy as np
import pandas as pd
import pytest
from gensim.models import LdaModel

from govtext_core.augment.lda import Lda
from govtext_core.augment.settings import Augmentation
from govtext_core.augment.topics import Topic, Topics, learn_topics
from govtext_core.text.preparation import Preparation

ZH, DEFAULTS = Preparation(language="zh"), Augmentation()


@pytest.fixture(scope="module")
def topics(train):
    return learn_topics(train, ZH, DEFAULTS, 0)


def test_a_class_gets_its_own_terms_and_not_what_every_class_says(topics, subjects):
    for label, terms in topics.term_sets(DEFAULTS).items():
        assert set(terms) <= set(subjects[label])
        assert len(terms) >= 6


def test_topics_survive_json_and_lead_to_rows_of_their_class(topics, train):
    loaded = Topics.model_validate_json(topics.model_dump_json())
    table = loaded.table(DEFAULTS)
    assert table.equals(topics.table(DEFAULTS))
    assert list(table.columns) == ["label", "topic", "term", "weight"]
    for label, topic in table.groupby(["label", "topic"]).groups:
        assert set(train.loc[loaded.examples(label, topic), "label"]) == {label}


def test_relevance_reranks_without_a_new_fit():
    topic = Topic(
        share=1,
        coherence=0,
        examples=[],
        terms=["common", "peculiar"],
        probabilities=[0.5, 0.1],
        lifts=[2, 9],
    )
    assert topic.ranked(1)[0] == ("common", 1)
    assert topic.ranked(0)[0] == ("peculiar", 1)


def test_two_subjects_in_a_class_become_two_topics_that_cohere_better_than_one():
    roads = "pothole asphalt tarmac kerb crossing junction lorry traffic"
    water = "leak pipe sewer drain flood valve meter pump"
    rows = pd.DataFrame({"title": "", "body": [roads, water] * 20 + ["school lunch"] * 5})
    rows["label"] = ["works"] * 40 + ["schools"] * 5
    one, two = (learn_topics(rows, Preparation(language="en"), Augmentation(topics=n), 0) for n in (1, 2))
    assert sorted(sorted(topic.terms) for topic in two.classes["works"]) == [
        sorted(roads.split()),
        sorted(water.split()),
    ]
    assert two.coherence()["works"] > one.coherence()["works"]


def test_the_quicker_inference_agrees_with_gensim_s():
    random = np.random.default_rng(0)
    bags = [[(term, int(random.integers(1, 4))) for term in random.choice(30, 6, False)] for _ in range(40)]
    options = {"num_topics": 3, "id2word": dict(enumerate(map(str, range(30)))), "gamma_threshold": 0}
    ours, theirs = (kind(bags, random_state=0, iterations=15, **options) for kind in (Lda, LdaModel))
    for found, expected in zip(ours.inference(bags, True), theirs.inference(bags, True), strict=True):
        assert found == pytest.approx(expected, abs=0.01)


def test_edits_apply_to_their_class_alone(topics):
    edits = Augmentation(
        struck_terms={"教育": ("老师",), "环保": ("学校",)}, added_terms={"教育": ("課本 ",)}
    )
    terms = topics.term_sets(edits)
    assert "老师" not in terms["教育"]
    assert {"课本", "学校"} <= set(terms["教育"])
    assert "课本" not in terms["环保"]


def test_blanked_text_is_never_learned():
    rows = pd.DataFrame(
        {"title": "", "body": ["pothole kerb forwarded someone@example.org"] * 3, "label": "a"}
    )
    topics = learn_topics(rows, Preparation(language="en", stripped=("Forwarded",)), DEFAULTS, 0)
    assert sorted(topics.term_sets(DEFAULTS)["a"]) == ["kerb", "pothole"]
