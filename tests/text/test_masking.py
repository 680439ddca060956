import re

import pytest

from govtext_core.text.masking import mask
from govtext_core.text.redaction import redact


@pytest.mark.parametrize(
    "detail",
    [
        *("13800000000", "138 0000 0000", "138-0000-0000", "138.0000.0000", "１３８００００００００"),
        *("138\u30000000\u30000000", "0731) 8888 - 0000", "幺三八零零零零零零零零", "612 34 56 78"),
        *("11010119900101001X", "6222 0000 0000 0000 000"),
        *("a.b+c@example.org", "josé@correo.example", "ａｂｃ＠example．cn"),
    ],
)
def test_a_personal_detail_is_hidden_whole(detail):
    assert mask(f"请联系{detail}，谢谢") == f"请联系{'*' * len(detail)}，谢谢"


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-02 10:30",
        "2026.03.12",
        "2025-2026学年",
        "二〇二六年三月",
        "拨打12345热线",
        "欠薪12345.67元",
        "@市长",
    ],
)
def test_dates_amounts_and_hotlines_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "number",
    [
        *(f"138{gap}0000{gap}1111" for gap in [*"/、，。_～一\u2011\u200b|", "\r\n\u3000\u3000", " - "]),
        *(
            "一三八 零零零零 一一一一",
            "壹叁捌零零零零壹壹壹壹",
            "138〇〇〇〇1111",
            "138OOOO1111",
            "①③⑧0000①①①①",
        ),
        *("110101/1990/01/01/001X", "0731/8888/0000，2", "138、0000、1111", "555/010/0000"),
        *("138.0000.0000", "abc13800001111@example.org"),
    ],
)
def test_a_report_hides_a_number_however_it_is_written(number):
    assert redact(f"请联系{number}号房") == f"请联系{'*' * len(number)}号房"


@pytest.mark.parametrize(
    "text",
    [
        "我叫[赵钱孙]，家住城东。[赵钱孙]敬上",
        "我叫[欧阳某某]是这里的住户",
        "我叫[甲乙丙]，男",
        "姓名：[某甲] 性别：男",
        "聯繫人：[張某]、[李某某]",
        "本人[王某甲]，今年退休",
        "我儿子名叫[某某某·某某]，",
        "My name is [Jane Doe] and I live here. Thanks, [Jane Doe]",
        "Hola, me llamo [Fulano de Tal] y vivo aquí",
        "Name: [J]\nStreet: unknown",
    ],
)
def test_a_report_hides_a_name_that_the_message_introduces(text):
    hidden = re.sub(r"\[(.*?)\]", lambda name: "*" * len(name[1]), text)
    assert redact(re.sub(r"[\[\]]", "", text)) == hidden


@pytest.mark.parametrize(
    "text",
    [
        *("2026/03/02 10:30:15", "2026-03-02至2026-03-09", "8:00～12:00，14:00～18:00", "2025～2026学年"),
        *(
            "12/03/2026",
            "二〇二六年三月",
            "欠薪12345.67元",
            "共1,234,567元",
            "101、102、103室",
            "〔2016〕152号文",
        ),
        *(
            "我叫了物业，他们不来",
            "我是司机，本人于今日来电",
            "本人方便，请联系",
            "My name is not on the list",
        ),
    ],
)
def test_a_report_keeps_dates_amounts_lists_and_ordinary_words(text):
    assert redact(text) == text


def test_what_a_model_reads_is_as_it_was_when_models_were_first_saved():
    text = "我叫赵钱孙，电话138/0000/1111"
    assert mask(text) == text != redact(text)
