import pytest

from govtext_core.text.masking import mask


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
