"""From given weights and a batch: the losses of dependency-based and synchronous attention, and each one's gradients."""

import json
import math
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file

sys.path.insert(0, str(Path(__file__).parent.parent / "peers"))
from torch_transformer import Transformer, make_batch  # noqa: E402


class Parsing(Transformer):
    """Takes one pair at a time, so it has no padding. `parsers` names each block whose first head is biaffine."""

    def __init__(self, job):
        super().__init__(job["weights"], job["shape"])
        self.parsers = {f"encoder.{job['layer']}.self": "source", f"decoder.{job['layer']}.self": "target"}
        self.seen = {}

    def attention(self, name, x, memory, visible):
        def heads(part, rows):  # [head, length, head width]
            return self.dense(f"{name}.{part}", rows[0]).unflatten(-1, (self.shape["heads"], -1)).transpose(0, 1)

        query, key, value = heads("query", x), heads("key", memory), heads("value", memory)
        scores = [q @ k.T / math.sqrt(q.shape[1]) for q, k in zip(query, key)]
        if name in self.parsers:
            form, prior = (self.weights[f"syncsyntax.{self.parsers[name]}.{part}"] for part in ("form.weight", "prior"))
            scores[0] = torch.einsum("ab,ib,ja->ij", form, query[0], key[0]) / math.sqrt(len(prior)) + key[0] @ prior
        scores = torch.stack(scores)
        if visible is None:
            scores = scores.masked_fill(torch.ones_like(scores, dtype=torch.bool).triu(1), -math.inf)
        self.seen[name] = scores.softmax(-1)
        return self.dense(f"{name}.output", (self.seen[name] @ value).transpose(0, 1).flatten(1))[None]


def means(model, job):
    normalise = {"softmax": lambda row: row.softmax(0), "sum": lambda row: row / (row.sum() + 1e-6), "none": lambda row: row}
    terms = {name: [] for name in ("translation", "sourceDependency", "targetDependency", "synchrony")}
    counts = dict.fromkeys(terms, 0)
    for pair in job["pairs"]:
        rows = len(pair["target"]) + 1
        terms["translation"].append(model.loss(make_batch([pair]), 0.0) * rows)
        source, target = (model.seen[name][0] for name in model.parsers)
        for side, attention in (("source", source), ("target", target)):
            arcs = [(piece, head) for piece, head in enumerate(pair[f"{side}Heads"]) if head is not None]
            terms[f"{side}Dependency"] += [-attention[i, j].log() for i, j in arcs if side == "source" or j <= i]
            counts[f"{side}Dependency"] += len(arcs)
        cross = model.seen[f"decoder.{job['crossLayer']}.cross"].mean(0)
        carried = cross @ source @ cross.T
        for t in range(rows):
            terms["synchrony"].append((normalise[job["normalise"]](carried[t, : t + 1]) - target[t, : t + 1]).square().sum())
        counts["translation"] += rows
        counts["synchrony"] += rows
    return {name: sum(parts) / counts[name] for name, parts in terms.items()}


def answer(job):
    model = Parsing(job)
    losses, found = means(model, job), {}
    for name, loss in losses.items():
        gradients = torch.autograd.grad(loss, list(model.weights.values()), retain_graph=True, materialize_grads=True)
        found |= {f"{name}/{weight}": gradient.contiguous() for weight, gradient in zip(model.weights, gradients)}
    save_file(found, job["out"])
    return {name: loss.item() for name, loss in losses.items()}


json.dump([answer(job) for job in json.load(sys.stdin)], sys.stdout)
