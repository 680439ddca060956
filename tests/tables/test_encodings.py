"""Text comes back as it was saved, in each of the stated encodings."""

import random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from govtext_core.i18n import UserError
from govtext_core.progress import SILENT
from govtext_core.tables.sources import InputFile, Upload

SENTENCES = {
    "simplified": "小区门口的路灯坏了三天|请问医保卡丢失如何补办？|学校要求购买练习册|垃圾没人清理，很臭",
    "traditional": "巷口的路燈壞了三天|請問健保卡遺失如何補辦？|學校要求購買練習冊|垃圾沒人清理，很臭",
    "spanish": "¿Cuándo recogen la basura?|No hay señal en el metro|El autobús pasó tarde|Cobran 5 € de más",
    "english": "The lamp’s out again|@council no water!!!|Fined £60 – why?|Bins by the café are full",
}
SAVED = [
    *((language, codec) for language in SENTENCES for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")),
    *(("simplified", "gbk"), ("simplified", "gb18030"), ("traditional", "gbk"), ("traditional", "cp950")),
    *(("spanish", "cp1252"), ("english", "cp1252")),
]


def read(content):
    return "".join(InputFile(Upload("a.csv", content), SILENT).lines())


@pytest.mark.parametrize(("language", "codec"), SAVED)
def test_short_files(language, codec):
    chance, sentences = random.Random(0), SENTENCES[language].split("|")
    for rows in [2, 3, 5, 10, 40, 200] * 3:
        lines = (f"{chance.randrange(10**6)},{chance.choice(sentences)}\r\n" for _ in range(rows))
        text = "id,text\r\n" + "".join(lines)
        assert read(("\ufeff" * (codec == "utf-16-be") + text).encode(codec)) == text


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.text(st.sampled_from("áéíóúñ¿¡’…aes @#!.\n😊路"), max_size=60) | st.text(st.characters(codec="utf-8"))
)
@example("¡¡¡sí!!! ñññ @ana @luis ¿¿qué??")
def test_valid_utf_8_is_read_as_that(text):
    assert read(f"text\n{text}".encode()) == f"text\n{text}"


@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "gb18030"])
def test_only_a_part_of_a_long_file_is_examined_and_no_character_is_cut(codec):
    text = "1,The lamp is out\n" * 70_000 + "2,小区门口的路灯坏了三天😊，请尽快修理\n" * 40_001
    assert read(text.encode(codec)) == text


def test_damage_beyond_that_part_is_refused():
    with pytest.raises(UserError, match="is damaged"):
        read("小区门口的路灯坏了三天\r\n".encode() * 60_000 + b"\xff")
