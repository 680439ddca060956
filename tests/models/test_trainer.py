import time

import numpy as np
import pytest
import torch
from torch import nn

from govtext_core.i18n import UserError
from govtext_core.models.neural.examples import Examples
from govtext_core.models.neural.trainer import Schedule, train_network
from govtext_core.progress import SILENT, Progress

EXAMPLES = Examples.of([[[1 + row % 5] * (1 + row % 3) for row in range(32)]], torch.device("cpu"))


def fit(schedule, validate=dict, progress=SILENT, fits=32):
    torch.manual_seed(0)
    network = nn.Embedding(6, 2)

    def loss(batch):
        if len(batch.rows) > fits:
            raise torch.OutOfMemoryError
        return network(batch.fields[0][:, 0]).square().mean()

    train_network(
        network, schedule, loss, lambda: EXAMPLES, lambda: validate(), np.random.default_rng(0), progress
    )
    return network.weight.detach()


def test_a_batch_that_does_not_fit_is_taken_in_pieces_to_the_same_end():
    schedule = Schedule(epochs=3, batch_size=16)
    torch.testing.assert_close(fit(schedule, fits=5), fit(schedule))
    with pytest.raises(UserError, match="memory"):
        fit(schedule, fits=0)


def test_an_optimiser_that_runs_out_of_memory_halfway_starts_afresh(monkeypatch):
    schedule, zeros_like, calls = Schedule(epochs=2, batch_size=16), torch.zeros_like, []
    whole = fit(schedule)

    def failing_for_the_second_moment(*arguments, **options):
        calls.append(None)
        if len(calls) == 2:
            raise torch.OutOfMemoryError
        return zeros_like(*arguments, **options)

    monkeypatch.setattr(torch, "zeros_like", failing_for_the_second_moment)
    torch.testing.assert_close(fit(schedule), whole)
    assert len(calls) > 2


def test_early_stopping_returns_to_the_best_epoch():
    losses = iter([3.0, 1.0, 2.0, 2.0, 0.0])
    stopped = fit(Schedule(epochs=9, patience=2, decay="none"), lambda: {"validation_loss": next(losses)})
    assert list(losses) == [0.0]
    torch.testing.assert_close(stopped, fit(Schedule(epochs=2, decay="none")))


def test_a_deadline_that_has_passed_leaves_one_step():
    updates = []
    fit(Schedule(epochs=1000, batch_size=4), progress=Progress(updates.append, deadline=time.monotonic()))
    assert [update.point["epoch"] for update in updates if update.point] == [1] and len(updates) == 2


@pytest.mark.parametrize(
    ("has_bfloat16", "is_wide", "wanted"),
    [(True, True, torch.bfloat16), (True, False, torch.float32), (False, True, torch.float32)],
)
def test_a_cpu_trains_in_bfloat16_where_it_gains_and_validates_in_float32(
    has_bfloat16, is_wide, wanted, monkeypatch
):
    monkeypatch.setattr("govtext_core.pretrained.devices.cpu_has_bfloat16", lambda: has_bfloat16)
    network, types = nn.Linear(1, 1), []
    network.is_wide = is_wide
    network.register_forward_hook(lambda module, inputs, output: types.append(output.dtype))

    def loss(batch=None):
        return network(torch.ones(1)).float().sum()

    def validate():
        return {"validation_loss": loss().item()}

    train_network(
        network, Schedule(epochs=1), loss, lambda: EXAMPLES, validate, np.random.default_rng(0), SILENT
    )
    assert types == [wanted, torch.float32] and network.weight.dtype == torch.float32


def test_batches_hold_every_example_once_and_no_needless_padding():
    batches = list(EXAMPLES.batches(8, np.random.default_rng(0)))
    assert sorted(torch.cat([batch.rows for batch in batches]).tolist()) == list(range(32))
    assert sorted(batch.fields[0].shape[1] for batch in batches) == [1, 2, 3, 3]
