"""A training epoch at the papers' sizes, against plain PyTorch: python -m bench.epochs FILE [--device cuda]

Plain means full padding, dense Adam, float32 and the whole vocabulary. Each side's third epoch is timed.
"""

import argparse
import time
from itertools import chain

import torch
from torch import nn
from torch.nn import functional

import govtext_core as govtext
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TRAIN
from govtext_core.pretrained.devices import hardware
from govtext_core.progress import Progress


class PlainBtcam(nn.Module):
    lengths, batch_size = (32,), 32

    def __init__(self, words, classes):
        super().__init__()
        self.embedding = nn.Embedding(words, 300)
        self.lstm = nn.LSTM(300, 128, batch_first=True, bidirectional=True)
        self.channel = nn.Sequential(nn.Linear(256, 32), nn.ReLU(), nn.Linear(32, 256), nn.Sigmoid())
        self.spatial = nn.Sequential(nn.Conv1d(2, 1, 7, padding=3), nn.Sigmoid())
        self.head = nn.Sequential(nn.Dropout(0.7), nn.Linear(812, classes))

    def forward(self, text):
        x = self.embedding(text)
        h = self.lstm(x)[0]
        gated = h * self.channel(h.amax(1))[:, None]
        gated = gated * self.spatial(torch.stack([gated.mean(2), gated.amax(2)], 1)).transpose(1, 2)
        return self.head(torch.cat([gated, x, h], 2).amax(1))


class PlainHybrid(nn.Module):
    lengths, batch_size = (10, 500), 64

    def __init__(self, words, classes):
        super().__init__()
        self.embedding = nn.Embedding(words, 400)
        self.lstm = nn.LSTM(400, 128, batch_first=True, bidirectional=True)
        self.title, self.body = nn.Conv1d(400, 100, 5, padding=2), nn.Conv1d(256, 100, 3, padding=1)
        self.head = nn.Sequential(nn.Dropout(0.25), nn.Linear(200, classes))

    def forward(self, title, body):
        title = self.title(self.embedding(title).transpose(1, 2))
        body = self.body(self.lstm(self.embedding(body))[0].transpose(1, 2))
        return self.head(torch.cat([title.tanh().amax(2), body.tanh().amax(2)], 1))


PLAIN = {"btcam": PlainBtcam, "hybrid": PlainHybrid}


def plain_seconds(architecture, corpus: Corpus, rows, device: str) -> float:
    titles, bodies = (
        [*map(corpus.preparation.segmenter.words, corpus.messages[rows][part])] for part in ("title", "body")
    )
    number = {word: at for at, word in enumerate(dict.fromkeys(chain(*titles, *bodies)), 1)}
    texts = [titles, bodies] if len(architecture.lengths) == 2 else [list(map(list.__add__, titles, bodies))]
    inputs = [
        torch.tensor([([number[word] for word in words] + [0] * length)[:length] for words in field])
        for field, length in zip(texts, architecture.lengths, strict=True)
    ]
    targets = torch.tensor(corpus.labels[rows].factorize()[0])
    loader = torch.utils.data.DataLoader(
        torch.utils.data.TensorDataset(*inputs, targets), architecture.batch_size, shuffle=True
    )
    network = architecture(len(number) + 1, int(targets.max()) + 1).to(device)
    optimiser = torch.optim.Adam(network.parameters())
    for _ in range(3):
        began = time.perf_counter()
        for *fields, target in loader:
            optimiser.zero_grad()
            loss = functional.cross_entropy(
                network(*(field.to(device) for field in fields)), target.to(device)
            )
            loss.backward()
            optimiser.step()
        loss.item()  # waits for the device
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default="assets/demo/messages_zh.csv")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--models", nargs="+", choices=PLAIN, default=list(PLAIN))
    parser.add_argument("--rows", type=int, help="a random sample of so many")
    parser.add_argument("--cuda-graphs", action="store_true")
    options = parser.parse_args()
    corpus = govtext.read_corpus(options.file)
    if options.rows:
        corpus = Corpus(corpus.table.sample(options.rows, random_state=0, ignore_index=True), corpus.roles)
    print(
        f"{hardware(options.device).name}\n\n| Model | Plain PyTorch | govtext | Ratio |\n|---|---|---|---|"
    )
    for model in options.models:
        ends: list[float] = []
        plan = govtext.Plan(
            model=model,
            preset="paper",
            settings={"epochs": 3, "patience": 0, "vectors": "random", "cuda_graphs": options.cuda_graphs},
            splitting=govtext.Splitting(validation_size=0),
            device=options.device,
        )
        run = govtext.train(
            corpus,
            plan,
            Progress(lambda update, ends=ends: update.point and ends.append(time.perf_counter())),
        )
        ours, plain = (
            ends[2] - ends[1],
            plain_seconds(PLAIN[model], corpus, run.parts == TRAIN, options.device),
        )
        print(f"| `{model}` | {plain:.2f} s | {ours:.2f} s | {plain / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
