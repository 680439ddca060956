"""One call of the Python interface, in a process of its own so that the memory is its own. Prints seconds."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import govtext_core as govtext
from bench.speed.measuring import seconds

# The published models, which are timed for one epoch. `best` takes whatever time it is given.
SLOW_MODELS = ("btcam", "hybrid", "cst-sca", "intent")
CALLS: dict[str, Callable] = {
    "Load": lambda file, corpus, router: govtext.read_corpus(file).labels,
    "Augment with TDA": lambda file, corpus, router: govtext.augmented_table(corpus, govtext.Augmentation()),
    "Train linear": lambda file, corpus, router: govtext.train(corpus),
    **{f"Train {name}": lambda file, corpus, router, name=name: _train(name, corpus) for name in SLOW_MODELS},
    "Evaluate": lambda file, corpus, router: govtext.evaluate(router, corpus),
    "Route to CSV": lambda file, corpus, router: govtext.write_table(
        router.predict(corpus), file.with_name("out.csv")
    ),
    "Embed": lambda file, corpus, router: router.embed(corpus.messages),
    "Explain": lambda file, corpus, router: router.explain(corpus.messages),
}


def _train(model: str, corpus: object) -> object:
    from govtext_core.training.plan import exact_epochs

    settings = exact_epochs(model, 1) | ({"encoder": "small"} if model == "cst-sca" else {})
    return govtext.train(corpus, govtext.Plan(model=model, settings=settings))


if __name__ == "__main__":
    call, file, model = sys.argv[1:]
    print(seconds(partial(CALLS[call], Path(file), govtext.read_corpus(file), govtext.load_router(model))))
