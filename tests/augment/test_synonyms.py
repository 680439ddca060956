from random import Random

import pytest

from govtext_core.augment import lexicon, synonyms
from govtext_core.augment.neighbours import Neighbours
from govtext_core.augment.sample import ClassSample
from govtext_core.progress import SILENT
from govtext_core.text.preparation import Preparation


def learned_from(monkeypatch, language, pairs, companions=()):
    """What is learned from a corpus in which each pair is used exactly alike."""
    ranks = {one: {other: 0} for pair in pairs for one, other in (pair, pair[::-1])}
    monkeypatch.setattr(synonyms, "find_neighbours", lambda *_: Neighbours(ranks, ranks, set(companions)))
    return synonyms.learn_synonyms([], Preparation(language=language), 0, SILENT).learned


def test_neighbours_that_are_opposed_unlike_or_listed_together_are_refused(monkeypatch):
    refused = [("increase", "decrease"), ("locked", "unlocked"), ("arrived", "parcel"), ("fork", "spoon")]
    learned = learned_from(monkeypatch, "en", [("sofa", "couch"), *refused], [("fork", "spoon")])
    assert learned == {"sofa": {"couch": "neighbour"}, "couch": {"sofa": "neighbour"}}


def test_the_thesaurus_counts_only_where_the_corpus_agrees(monkeypatch):
    assert "爸爸" in lexicon.thesaurus(["父亲", "爸爸"], "zh")["父亲"]
    learned = learned_from(monkeypatch, "zh", [("丈夫", "老公"), ("父亲", "马路"), ("爸爸", "电梯")])
    assert learned == {"丈夫": {"老公": "thesaurus"}, "老公": {"丈夫": "thesaurus"}}


def test_words_used_in_the_same_places_are_found_in_a_corpus():
    random = Random(0)
    fillers = [f"q{a}{b}x" for a in "abcdefghijkl" for b in "abcdefghij"]
    messages = [random.choices(fillers, k=6) for _ in range(3000)]
    messages += [["comfy", "leather", seat, "cushion", "torn"] for seat in ("sofa", "couch") * 100]
    random.shuffle(messages)
    sample = ClassSample("a", 1, [], messages, [])
    assert synonyms.learn_synonyms([sample], Preparation(language="en"), 0, SILENT).learned == {
        "sofa": {"couch": "neighbour"},
        "couch": {"sofa": "neighbour"},
    }


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [("zh", "上班", "下班"), ("zh", "合理", "不合理"), ("en", "opened", "closed"), ("es", "legal", "ilegal")],
)
def test_opposites(language, one, other):
    assert lexicon.are_opposed(one, other, language)


@pytest.mark.parametrize("language", ["zh", "en", "es"])
def test_the_lists_offer_no_opposite_or_negation(language):
    pairs = [(word, other) for word, others in lexicon.listed_synonyms(language).items() for other in others]
    assert len(pairs) > 100
    assert [pair for pair in pairs if lexicon.are_opposed(*pair, language) or "(" in pair[1]] == []


def test_without_the_thesaurus_the_other_sources_remain(monkeypatch):
    monkeypatch.setattr(lexicon, "find_spec", lambda name: None)
    learned = learned_from(monkeypatch, "zh", [("丈夫", "老公"), ("医保", "医疗保险")])
    assert learned == {"医保": {"医疗保险": "neighbour"}, "医疗保险": {"医保": "neighbour"}}
