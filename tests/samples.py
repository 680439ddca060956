"""Small invented corpora. Each class has its own words, so any working model can learn them."""

import random

import pandas as pd

from govtext_core import read_corpus
from govtext_core.corpus.corpus import Corpus
from govtext_core.tables.roles import Roles
from govtext_core.workspace.corpora import SAMPLE, add_corpus

TINY_ENCODER = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
TOPICS = {
    "zh": {
        "交通运输": "公交 出租车 司机 线路 站台 班次 地铁 票价",
        "教育文体": "学校 老师 学生 补课 学费 幼儿园 招生 作业",
        "环境保护": "污水 废气 噪音 排放 河流 工厂 粉尘 臭味",
    },
    "en": {
        "transport": "bus taxi driver route station timetable metro fare",
        "education": "school teacher pupil lesson tuition nursery exam homework",
        "environment": "sewage smoke noise emission river factory dust smell",
    },
}
FILLERS = {
    "zh": "我们 最近 发现 附近 每天 希望 处理 已经 多次 反映 居民 情况 领导 上午 晚上 严重 影响 生活 "
    "尽快 解决 街道 社区 昨天 周末 朋友 家里 门口 对面 时间 大家",
    "en": "we recently noticed nearby daily hope handle already often report residents matter council "
    "morning evening serious affects life soon solve street district yesterday weekend friend home door "
    "opposite time",
}
ROLES = Roles(title="subject", body="content", label="department")


def table(per_class=40, language="zh", seed=0):
    rng, glue = random.Random(seed), "" if language == "zh" else " "

    def text(topic, telling, filling):
        words = rng.sample(topic.split(), telling) + rng.sample(FILLERS[language].split(), filling)
        rng.shuffle(words)
        return glue.join(words)

    rows = [
        {"subject": text(topic, 1, 2), "content": text(topic, 3, rng.randint(5, 12)), "department": label}
        for _ in range(per_class)
        for label, topic in TOPICS[language].items()
    ]
    return pd.DataFrame(rows)


def corpus(per_class=40, language="zh", seed=0):
    return Corpus(table(per_class, language, seed), ROLES)


def messages(*bodies):
    return pd.DataFrame({"title": "", "body": list(bodies)}, dtype="str")


def add_sample(workspace):
    return add_corpus(workspace, "澄湾市", read_corpus(SAMPLE), invented=True)
