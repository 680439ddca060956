"""Plant invented bursts in real messages, and see how many come out among the top ten incidents.

    python -m bench.incidents FILE [--hours 6] [--seeds 20] [--tuning]

The thresholds in explore/incidents.py were set with --tuning, which has its own seeds and its own events.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.explore.incidents import find_incidents

AT_ONCE = 3  # bursts in one run, which compete with each other and with the file's own
# Ways to tell of one event. No word is in all of them.
TUNING_EVENTS = [
    "突然停水了|停水，家里没法做饭|水龙头不出水|什么时候恢复供水|停水没有任何通知",
    "闻到很浓的煤气味|疑似燃气泄漏|燃气管道漏气|燃气泄漏，气味刺鼻|有刺鼻的燃气味",
    "路面塌陷|地面塌了一个大坑|路面塌陷，车辆过不去|出现塌陷，没有围挡|马路裂开下沉",
    "有人焚烧垃圾|烧垃圾，浓烟呛人|浓烟很大，不敢开窗|露天焚烧，烟味很重|焚烧垃圾产生黑烟",
    "占道经营严重|摊贩占道，走不了路|来了很多流动摊贩|摆摊堵住了出口|占道摆摊没人管",
]
EVENTS = [
    "停电了|突然断电，电梯也停了|停电，何时恢复|家里没电了|停电原因是什么",
    "积水很深|被水淹了，车辆熄火|排水不畅，积水没过膝盖|严重积水|雨水倒灌进一楼",
    "宽带断网|网络中断，上不了网|断网，无法办公|光缆被挖断|手机没信号，宽带也断了",
    "自来水发黄|自来水有异味|放出来的水很浑浊|自来水浑浊不能喝|水质发黄有泥沙",
    "工地通宵施工|施工噪音扰民|打桩声吵得睡不着|夜间施工，噪音很大|挖掘机还在作业，太吵",
    "污水外溢|下水道堵塞，污水横流|井盖往外冒粪水|污水漫到路上，很臭|化粪池满溢",
    "健身房关门跑路|健身房突然停业，会员卡退不了|办的健身卡不能用了|健身房老板失联|要求退还健身会员费",
]
OPENINGS = ["", "", "市民来电反映：", "你好，", "我住在", "今天", "请问", "情况紧急，"]
CLOSINGS = [
    "",
    "请尽快处理。",
    "希望有关部门派人来看看。",
    "家里有老人和小孩。",
    "请核实处理，谢谢！",
    "打了电话没人接。",
]
SYLLABLES = "澜翠栖梧锦岚汀樾晖棠榕枫鹭浦麓芷桐沁云溪松柏青石金银东南安康"
ENDINGS = ["小区", "花园", "村", "路", "街", "苑", "新城", "公寓", "社区", "镇"]


def place_of(kind: str, corpus: Corpus, rng: random.Random) -> str:
    """Return a new name, a new one with no ending that marks it as a place, or a road that the file has."""
    if kind == "known":
        roads = corpus.messages["body"].str.extract("[区县]([一-龥]{2}(?:路|大道))")[0]
        return rng.choice(roads[roads.duplicated()].dropna().tolist())  # a busy road is drawn more often
    if kind == "bare":
        return "".join(rng.sample(SYLLABLES, 4))
    return "".join(rng.sample(SYLLABLES, 2)) + rng.choice(ENDINGS)


def burst(corpus: Corpus, event: str, place: str, hours: float, rng: random.Random) -> pd.DataFrame:
    """Return 5 to 20 messages that start when some real one came, and go on for up to `hours`."""
    start, length = rng.choice(corpus.times.dropna().tolist()), rng.uniform(hours / 6, hours)
    roles, rows = corpus.roles, []
    for _ in range(rng.randint(5, 20)):
        said = place + rng.choice(["", "", "", "附近", "这边"]) + rng.choice(event.split("|"))
        rows.append(
            {
                roles.title: rng.choice([said, f"关于{said}的问题", f"反映{said}"]),
                roles.body: f"{rng.choice(OPENINGS)}{said}。{rng.choice(CLOSINGS)}",
                roles.time: f"{start + pd.Timedelta(hours=rng.uniform(0, length)):%Y-%m-%d %H:%M:%S}",
            }
        )
    return pd.DataFrame(rows)


def trial(corpus: Corpus, events: list[str], hours: float, seed: int) -> Iterator[dict[str, object]]:
    """Yield each burst's result. An incident is the burst if each holds more than half of the other."""
    rng = random.Random(seed)
    kinds = rng.choices(["new", "known", "bare"], [6, 3, 1], k=AT_ONCE)
    places = [place_of(kind, corpus, rng) for kind in kinds]
    pairs = zip(rng.sample(events, AT_ONCE), places, strict=True)
    bursts = [burst(corpus, event, place, hours, rng) for event, place in pairs]
    table = pd.concat([corpus.table, *bursts], keys=range(-1, AT_ONCE))
    planted = pd.Series(table.index.get_level_values(0))
    found = find_incidents(Corpus(table.reset_index(drop=True), corpus.roles))
    groups = found.members["group"]
    for number, messages in enumerate(bursts):
        held = groups[planted[groups.index] == number].value_counts()
        same = held[(held > len(messages) / 2) & (held > groups.value_counts()[held.index] / 2)]
        result = {"place": kinds[number], "size": "5-9" if len(messages) < 10 else "10-20"}
        result |= {"found": len(same) > 0, "top ten": same.index.isin(found.names.index[:10]).any()}
        for group, count in same.items():
            result |= {"recall": count / len(messages), "precision": count / len(found.rows(group))}
            result |= {"place named": places[number][:2] in found.names["place"][group]}
        yield result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--hours", type=float, default=6, help="The longest that a burst lasts.")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    corpus = read_corpus(options.file)
    events, first = (TUNING_EVENTS, 0) if options.tuning else (EVENTS, 1000)
    seeds = range(first, first + options.seeds)
    results = pd.DataFrame([row for seed in seeds for row in trial(corpus, events, options.hours, seed)])
    figures = results.drop(columns=["place", "size"]).astype(float)
    for by in (pd.Series("all", results.index), results["place"], results["size"]):
        print(figures.groupby(by).mean().assign(bursts=by.value_counts()).round(2).to_string())


if __name__ == "__main__":
    main()
