"""The classifiers as named arrays, such as `3.Forest.thresholds`."""

from collections.abc import Sequence

import numpy as np

from govtext_core.i18n import UserError
from govtext_core.models.intent.scorers import SHAPES
from govtext_core.models.intent.selection import Classifier


def as_arrays(classifiers: Sequence[Classifier]) -> dict[str, np.ndarray]:
    return {
        f"{number}.{type(scorer).__name__}.{field}": array
        for number, (scorer, line) in enumerate(classifiers)
        for field, array in (scorer._asdict() | {"line": line}).items()
    }


def from_arrays(arrays: dict[str, np.ndarray], count: int) -> list[Classifier]:
    shapes = dict(name.split(".")[:2] for name in arrays if "." in name)
    classifiers = []
    for number in map(str, range(count)):
        if (shape := shapes[number]) not in SHAPES:
            raise UserError("The model holds a classifier of an unknown type, {name}.", name=shape)
        *fields, line = (arrays[f"{number}.{shape}.{field}"] for field in (*SHAPES[shape]._fields, "line"))
        classifiers.append(Classifier(SHAPES[shape](*fields), line))
    return classifiers
