from random import Random

import pandas as pd
import pytest

SUBJECTS = {
    "教育": ["老师", "学校", "学生", "补课", "学费", "家长", "教室", "考试"],
    "环保": ["噪音", "污水", "工厂", "废气", "排放", "河道", "粉尘", "烟囱"],
    "社保": ["工资", "医保", "养老金", "员工", "工伤", "退休", "合同", "加班"],
}


@pytest.fixture(scope="session")
def train():
    """Classes of 60, 25 and 12 messages, which all say 领导 and 问题, under an index that is not a range."""
    random = Random(0)
    rows = [
        (f"关于{a}的问题", f"领导您好，{a}和{b}以及{c}都有问题，{d}没有解决。电话13800138000", label)
        for (label, words), size in zip(SUBJECTS.items(), (60, 25, 12), strict=True)
        for a, b, c, d in (random.sample(words, 4) for _ in range(size))
    ]
    return pd.DataFrame(rows, [f"m{at}" for at in range(len(rows))], ["title", "body", "label"])


@pytest.fixture(scope="session")
def subjects():
    return SUBJECTS
