"""An invented hotline: functions in districts, a noisy tail, closing requests and follow-ups."""

import random

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.tables.roles import Roles
from tests.samples import FILLERS

ROADS = {
    "青岚区": ["望江路", "梧桐巷", "栖霞街"],
    "白沙区": ["石桥路", "渔港巷", "盐田街"],
    "松溪区": ["竹林路", "茶山巷", "清泉街"],
}
IN_DISTRICTS = {
    "城管局": "占道 摊贩 违建 工地 噪音 广告",
    "环卫局": "垃圾 清扫 公厕 落叶 泔水 蚊蝇",
    "水务局": "积水 河道 排涝 堤坝 井盖 渠道",
}
IN_THE_CITY = {
    "市交警支队": "违停 驾照 罚单 拥堵 信号灯 年检",
    # These two are told apart only by the category, or by the operator's request.
    "市公交集团": "公交 班次 站台 司机 线路 票价",
    "市交通局": "公交 班次 站台 司机 线路 票价",
}
ROLES = Roles(body="内容", label="单位", time="时间", id="编号", places=("辖区",))


def table(rows=900, seed=0, requests=False, tail=0.12):
    rng, orders = random.Random(seed), []
    for number in range(rows):
        district, function = rng.choice([*ROADS]), rng.choice([*IN_DISTRICTS, *IN_THE_CITY])
        words = rng.sample((IN_DISTRICTS | IN_THE_CITY)[function].split(), 2)
        words += rng.sample(FILLERS["zh"].split(), 7)
        rng.shuffle(words)
        unit = district + function if function in IN_DISTRICTS else function
        body = f"{district * (rng.random() < 0.3)}{rng.choice(ROADS[district])}{''.join(words)}。"
        if requests and rng.random() < 0.8:
            body += f"请{function}核实处理，谢谢！"
        if rng.random() < tail:  # like orders went elsewhere, to units with one or two each
            unit = f"第{rng.randrange(rows // 10)}管理所"
        time = pd.Timestamp("2025-03-01") + pd.Timedelta(hours=number)
        order = {
            "编号": f"2025{seed:02}{number:05}",
            "时间": str(time),
            "辖区": district,
            "类别": function[::-1],
        }
        orders.append(order | {"内容": body, "单位": unit})
    return pd.DataFrame(orders)


def corpus(**options):
    return Corpus(table(**options), ROLES)


def with_follow_ups(orders, count):
    rng = random.Random(0)
    quoted = orders.head(count)
    bodies = [
        f"查询工单{number}的进展，{''.join(rng.sample(FILLERS['zh'].split(), 8))}"
        for number in quoted["编号"]
    ]
    follow_ups = quoted.assign(编号="9" + quoted["编号"], 内容=bodies, 辖区="")
    return pd.concat([orders, follow_ups], ignore_index=True)
