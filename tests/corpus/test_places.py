import pytest

from govtext_core.corpus.places import GOVERNMENT, Unit, named_places, units_of

UNITS = {
    "青岚区城管局": Unit("城管局", ("青岚区",)),
    "澄湾市白沙区城市管理行政执法局": Unit("城管局", ("白沙区",)),
    "澄湾市城管局": Unit("城管局", ()),
    "青岚区环卫局": Unit("环卫局", ("青岚区",)),
    "白沙区环境卫生管理局": Unit("环卫局", ("白沙区",)),
    "青岚区卫生局": Unit("卫生局", ("青岚区",)),
    "市卫生局": Unit("卫生局", ()),
    "青岚区望江街道办": Unit(GOVERNMENT, ("青岚区", "望江街道")),
    "白沙区石桥镇人民政府": Unit(GOVERNMENT, ("白沙区", "石桥镇")),
    "松溪县": Unit(GOVERNMENT, ("松溪县",)),
    "白沙区政府": Unit(GOVERNMENT, ("白沙区",)),
    "市场监督管理局": Unit("市场监督管理局", ()),
    "老城片区改造指挥部": Unit("老城片区改造指挥部", ()),
}


def test_names_are_read_as_a_function_in_a_place():
    assert units_of(UNITS) == UNITS


def test_other_languages_take_their_places_from_the_place_columns():
    units = units_of(
        ["Parks - Northgate", "RIVERSIDE parks", "Riversiders' club"], ["Northgate", "Riverside"]
    )
    assert list(units.values()) == [
        Unit("parks", ("northgate",)),
        Unit("parks", ("riverside",)),
        Unit("Riversiders' club", ()),
    ]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("青岚区有噪音", ("青岚区",)),
        ("望江路街道有噪音", ("青岚区", "望江街道")),
        ("青岚区望江街道，搬到白沙区之前", ("青岚区", "望江街道")),
        ("青岚路有噪音", ()),
        ("白沙区东风街道有噪音", ("白沙区", "东风街道")),
        ("东风街道有噪音", ()),
    ],
)
def test_a_text_names_a_place(text, place):
    streets = [("青岚区", "望江街道"), ("青岚区", "东风街道"), ("白沙区", "东风街道")]
    assert named_places([text], [("青岚区",), ("白沙区",), *streets]) == [place]
