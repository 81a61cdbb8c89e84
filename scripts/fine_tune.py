"""Fine-tune a pack's encoder on a lesson: once without each fold, and once on everything.

Each of the six models takes about ten minutes on one core that has bfloat16. A GPU is used if present.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HEADS = 12
MASK_TOKEN = 103
ROW = 256
ALL_FOLDS = -1

SEED = 0
LAYERS = 3
PASSES = 3
BATCH_ROWS = 6
RATE = 3e-4
WARM_UP = 0.06
MASKED = 0.07
OPEN_SHARE, OTHER_SHARE = 0.3, 0.005


class Batch(NamedTuple):
    """Sentences packed side by side into rows. `owners` gives each token's place among `sentences`, or -1."""

    tokens: torch.Tensor
    positions: torch.Tensor
    types: torch.Tensor
    owners: torch.Tensor
    sentences: torch.Tensor
    bags: torch.Tensor


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)

    def forward(self, states: torch.Tensor, visible: torch.Tensor) -> torch.Tensor:
        query, key, value = self.attend(states).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, visible)
        states = self.first_norm(states + self.merge(mixed.transpose(1, 2).flatten(2)))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Encoder(nn.Module):
    """BERT's first layers, with a logit for each token and output. A sentence's is their log-sum-exp."""

    def __init__(self, base: dict[str, np.ndarray], outputs: int) -> None:
        super().__init__()
        words, width = base["words.weight"].shape
        self.words, self.types = nn.Embedding(words, width), nn.Embedding(2, width)
        self.positions, self.norm = nn.Embedding(ROW, width), nn.LayerNorm(width, 1e-12)
        self.layers = nn.ModuleList(Layer(width) for _ in range(LAYERS))
        self.head = nn.Linear(width, outputs)
        nn.init.constant_(self.head.bias, -8.0)
        self.load_state_dict({name: torch.from_numpy(array) for name, array in base.items()}, strict=False)

    def forward(self, batch: Batch) -> torch.Tensor:
        states = self.norm(
            self.words(batch.tokens) + self.positions(batch.positions) + self.types(batch.types)
        )
        visible = (batch.owners[:, :, None] == batch.owners[:, None, :])[:, None]
        for layer in self.layers:
            states = layer(states, visible)
        return pool(self.head(states).flatten(0, 1).float(), batch.owners.flatten(), len(batch.sentences))


def pool(logits: torch.Tensor, owners: torch.Tensor, count: int) -> torch.Tensor:
    """The log-sum-exp of each owner's rows. Rows of owner -1 are left out."""
    sums = logits.new_full((count + 1, logits.shape[1]), 1e-20)
    return sums.index_add(0, owners + 1, logits.clamp(max=40).exp())[1:].log()


def batches(lesson: dict, groups: list[tuple[np.ndarray, int]]) -> Iterator[Batch]:
    """Pack groups of (sentences, bag or -1) into rows. A group never straddles two batches."""
    starts, lengths = lesson["bounds"][:-1], np.diff(lesson["bounds"])
    placed: list[tuple[int, int, int]] = []
    used: list[int] = []
    for number, (sentences, bag) in enumerate(groups, 1):
        for sentence in sentences.tolist():
            length = int(lengths[sentence])
            row = next((row for row, taken in enumerate(used) if taken + length <= ROW), len(used))
            used += [0] * (row == len(used))
            placed.append((sentence, bag, row * ROW + used[row]))
            used[row] += length
        if len(used) >= BATCH_ROWS or number == len(groups):
            chosen, bags, places = np.array(placed).T
            owners = np.repeat(np.arange(len(chosen)), lengths[chosen])
            steps = np.arange(len(owners)) - (np.cumsum(lengths[chosen]) - lengths[chosen])[owners]
            grid = np.zeros((4, len(used) * ROW), np.int64)
            grid[3] = -1
            types = steps >= lesson["context"][chosen][owners]
            grid[:, places[owners] + steps] = (
                lesson["tokens"][starts[chosen][owners] + steps],
                steps,
                types,
                owners,
            )
            parts = [torch.from_numpy(part).to(DEVICE, non_blocking=True) for part in (grid, chosen, bags)]
            yield Batch(*parts[0].view(4, -1, ROW), *parts[1:])
            placed, used = [], []


def draw(lesson: dict, training: np.ndarray, random: np.random.Generator) -> list[tuple[np.ndarray, int]]:
    """One pass: every bag and every positive, many of the open negatives and a few of the rest."""
    share = np.where(lesson["open"], OPEN_SHARE, OTHER_SHARE)
    drawn = training & ((lesson["targets"] == 1).any(1) | (random.random(len(share)) < share))
    bags = np.split(lesson["bag_sentences"], lesson["bag_bounds"][1:-1])
    groups = [(bag, number) for number, bag in enumerate(bags) if training[bag[0]]]
    for bag, _ in groups:
        drawn[bag] = False
    groups += [(sentence, -1) for sentence in np.flatnonzero(drawn)[:, None]]
    return [groups[place] for place in random.permutation(len(groups))]


def known_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The summed logistic loss where the target is known, which is where it is not -1."""
    known = (targets >= 0).float()
    return functional.binary_cross_entropy_with_logits(logits, targets * known, known, reduction="sum")


def train(lesson: dict, base: dict, fold: int) -> Encoder:
    torch.manual_seed(SEED)
    random = np.random.default_rng(SEED)
    targets, bag_cues = (torch.from_numpy(lesson[name]).to(DEVICE) for name in ("targets", "bag_cues"))
    model = Encoder(base, targets.shape[1]).to(DEVICE)
    model.words.requires_grad_(False)
    pretrained = [weight for name, weight in model.named_parameters() if not name.startswith("head")]
    parts = [{"params": pretrained}, {"params": model.head.parameters()}]
    optimiser = torch.optim.AdamW(parts, weight_decay=0.01, fused=True)
    for number in range(PASSES):
        groups = draw(lesson, lesson["folds"] != fold, random)
        size, done = sum(len(sentences) for sentences, _ in groups), 0
        for batch in batches(lesson, groups):
            done += len(batch.sentences)
            progress = (number + done / size) / PASSES
            for part, rate in zip(optimiser.param_groups, (RATE, 10 * RATE), strict=True):
                part["lr"] = rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            hidden = (torch.rand_like(batch.tokens, dtype=torch.float) < MASKED) & (batch.positions > 0)
            with torch.autocast(DEVICE, torch.bfloat16):
                logits = model(batch._replace(tokens=batch.tokens.masked_fill(hidden, MASK_TOKEN)))
            present = torch.zeros(len(bag_cues) + 1, device=DEVICE).index_fill(0, batch.bags + 1, 1)[1:]
            cues = torch.where(present[:, None] > 0, bag_cues, -1)
            loss = known_loss(logits, targets[batch.sentences]) + known_loss(
                pool(logits, batch.bags, len(cues)), cues
            )
            optimiser.zero_grad()
            (loss / len(batch.sentences)).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
    return model


@torch.no_grad()
def predict(model: Encoder, lesson: dict, sentences: np.ndarray) -> np.ndarray:
    with torch.autocast(DEVICE, torch.bfloat16):
        groups = [(sentence, -1) for sentence in sentences[:, None]]
        logits = [model(batch) for batch in batches(lesson, groups)]
    return torch.cat(logits).cpu().numpy().astype(np.float16)


def quantised(model: Encoder) -> dict[str, np.ndarray]:
    """Each big matrix as whole numbers with a scale a row. Seven bits cannot overflow on any processor."""
    arrays = {}
    for name, weight in model.state_dict().items():
        arrays[name] = weight.cpu().numpy()
        if weight.ndim == 2 and name.startswith(("layers", "words")):
            arrays[f"{name}.scale"] = scale = np.abs(arrays[name]).max(axis=1) / 63
            arrays[name] = np.rint(arrays[name] / scale[:, None]).astype(np.int8)
    return arrays


def run_fold(lesson: dict, base: dict, fold: int) -> dict[str, np.ndarray]:
    """The logits of a fold's open sentences or, for `ALL_FOLDS`, the weights."""
    torch.set_num_threads(1)
    model = train(lesson, base, fold)
    if fold == ALL_FOLDS:
        return quantised(model)
    sentences = np.flatnonzero((lesson["folds"] == fold) & lesson["open"])
    return {"sentences": sentences, "logits": predict(model, lesson, sentences)}


def fine_tune(lesson: dict, base: dict, *, jobs: int) -> dict[str, np.ndarray]:
    """The weights, and under `logits` each open sentence's from the model that never saw its fold."""
    with ProcessPoolExecutor(jobs, get_context("spawn")) as workers:
        folds = [ALL_FOLDS, *np.unique(lesson["folds"]).tolist()]
        weights, *held = workers.map(partial(run_fold, lesson, base), folds)
    sentences, logits = (np.concatenate([each[name] for each in held]) for name in ("sentences", "logits"))
    return weights | {"logits": logits[np.argsort(sentences)]}
