from hypothesis import given, settings
from hypothesis import strategies as st

from govtext_core.text.language import detect_language
from govtext_core.text.preparation import Preparation


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(), st.sampled_from(["zh", "en"]))
def test_preparing_keeps_the_length_and_cutting_loses_nothing(text, language):
    preparation = Preparation(language=language, dictionary=("a b", "住建"), stripped=("0",))
    (prepared,) = preparation.texts([text])
    assert len(prepared) == len(text) and "".join(preparation.segmenter.pieces(prepared)) == prepared


def test_case_width_script_and_personal_details():
    (prepared,) = Preparation(language="zh").texts(["ＡＢc學校 139-1234-5678 a@example.org 12345"])
    assert prepared.split() == ["abc学校", "12345"]


def test_a_stripped_phrase_is_not_cut_out_of_a_word():
    preparation = Preparation(language="en", stripped=("I have a",))
    assert [text.strip() for text in preparation.texts(["I have a bin", "I have asked"])] == [
        "bin",
        "i have asked",
    ]


def test_a_dictionary_belongs_to_its_model():
    assert "市住建局" in Preparation(language="zh", dictionary=("市住建局",)).segmenter.words(
        "请市住建局处理"
    )
    assert "市住建局" not in Preparation(language="zh").segmenter.words("请市住建局处理")


def test_languages():
    texts = ["A3区的路灯坏了", "The street lamp is broken again", "La farola de mi calle no funciona"]
    assert [detect_language([text]) for text in texts] == ["zh", "en", "es"]
