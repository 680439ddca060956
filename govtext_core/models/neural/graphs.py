"""Training steps as CUDA graphs.

A small network's step is hundreds of tiny kernels, and the card waits for Python to launch each. A graph
records them once for each shape of batch, and then launches them all in one call.
"""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from govtext_core.models.neural.examples import Batch

Step = Callable[[Batch], Tensor]
_MOST_GRAPHS = 200


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]  # the graph reads its batch from these
    loss: Tensor


class GraphedStep:
    """Calls a step or replays it. The step must read nothing back from the card, and keep its tensors."""

    def __init__(self) -> None:
        self._stream = torch.cuda.Stream()  # the default stream cannot be recorded
        # A step leaves nothing in its working memory for a later one, so all the graphs can share it.
        self._pool = torch.cuda.graph_pool_handle()
        self._seen: set[tuple[torch.Size, ...]] = set()
        self._recordings: dict[tuple[torch.Size, ...], _Recording] = {}

    def __call__(self, step: Step, batch: Batch) -> Tensor:
        """Keeps no hold of the step, or a cycle would free the graphs late, perhaps while recording."""
        tensors = [batch.rows, *batch.fields]
        shape = tuple(tensor.shape for tensor in tensors)
        if shape not in self._recordings:
            # A shape's first step runs plainly, as cuDNN and the optimiser set themselves up in it.
            if shape not in self._seen or len(self._recordings) >= _MOST_GRAPHS:
                self._seen.add(shape)
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", ".*capturable=True")  # that is meant
                    return step(batch)
            self._recordings[shape] = self._record(step, [tensor.clone() for tensor in tensors])
        graph, inputs, loss = self._recordings[shape]
        for place, tensor in zip(inputs, tensors, strict=True):
            place.copy_(tensor)
        graph.replay()
        return loss.clone()

    def _record(self, step: Step, inputs: list[Tensor]) -> _Recording:
        # `torch.cuda.graph` would also wait for the card and empty its cache, each time.
        graph = torch.cuda.CUDAGraph()
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            try:
                loss = step(Batch(inputs[0], inputs[1:]))
            finally:
                graph.capture_end()
        torch.cuda.current_stream().wait_stream(self._stream)
        return _Recording(graph, inputs, loss)
