"""The Chinese pages and manuals use an office's own terms."""

import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.label_heading import label_heading
from govtext_core.i18n import catalogue, language
from govtext_core.paths import ROOT
from tests import samples

INSTEAD_OF = {
    "直接分办": "自动分办",
    "错分对": "易混部门",
    "错分出去": "应派未派",
    "错分进来": "误派",
    "搁置": "不参与训练",
    "泄露标签": "点名承办单位",
}


def test_one_term_is_used_for_each_thing():
    manuals = [page.read_text("utf-8") for page in [ROOT / "README.zh.md", *ROOT.glob("docs/*.md")]]
    text = "\n".join([*catalogue("zh").values(), *manuals])
    assert {term: better for term, better in INSTEAD_OF.items() if term in text} == {}


@pytest.mark.parametrize(
    ("column", "heading"), [("处置单位", "承办单位"), ("department", "承办单位"), ("情感", "标签")]
)
def test_labels_are_called_units_only_where_they_are(column, heading):
    corpus = Corpus(samples.table(1), samples.ROLES.model_copy(update={"label": column}))
    token = language.set("zh")
    try:
        assert label_heading(corpus) == heading
    finally:
        language.reset(token)
