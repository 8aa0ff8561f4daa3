"""The distance embedding and losses of the grammar method, written apart from the TypeScript, with their gradients.

Reads {"weights": {name: {shape, data}}, "words", "given", "probe", "states", "expected"} and prints one JSON value.
"given" has a distance or null for each row of "words". "expected" has a list for each sentence, as long as its rows.
"""

import json
import sys

import torch
import torch.nn.functional as F

question = json.load(sys.stdin)


def tensor(value):
    return torch.tensor(value["data"], dtype=torch.float64).reshape(value["shape"]).requires_grad_()


leaves = {name: tensor(value) for name, value in question["weights"].items()}
leaves.update(words=tensor(question["words"]), states=tensor(question["states"]))
words, states = leaves["words"], leaves["states"]
width = words.shape[1]


def parameter(name):
    return leaves[f"syncsyntax.distance.{name}"]


def sinusoid(distance):
    if distance is None:
        return torch.zeros(width, dtype=torch.float64)
    angles = distance / 40 ** (torch.arange(0, width, 2, dtype=torch.float64) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=1).flatten()


def embedded():
    """The affine map of each word's embedding joined to its distance's, plus the distance's sinusoid."""
    ids = torch.tensor([0 if distance is None else distance + 1 for distance in question["given"]])
    joined = torch.cat([words, F.embedding(ids, parameter("embedding.weight")) * width**0.5], dim=1)
    identity = torch.eye(width, dtype=torch.float64)
    matrix = torch.cat([identity + parameter("mix.weight"), identity], dim=1)
    return F.linear(joined, matrix) + torch.stack([sinusoid(distance) for distance in question["given"]])


def losses():
    logits = F.linear(states, parameter("classifier.weight"), parameter("classifier.bias"))
    terms = {"distanceClass": [], "distanceSquared": [], "distanceRank": []}
    for rows, distances in zip(logits.split([len(each) for each in question["expected"]]), question["expected"]):
        known = [(row, distance) for row, distance in zip(rows, distances) if distance is not None]
        means = [(row.softmax(0) @ torch.arange(len(row), dtype=torch.float64), distance) for row, distance in known]
        terms["distanceClass"] += [F.cross_entropy(row, torch.tensor(distance)) for row, distance in known]
        terms["distanceSquared"] += [(mean - distance) ** 2 for mean, distance in means]
        terms["distanceRank"] += [F.relu(1 - (a - b)) for a, high in means for b, low in means if high > low]
    return {name: torch.stack(parts).mean() for name, parts in terms.items()}


def describe(value):
    gradients = torch.autograd.grad(value, list(leaves.values()), retain_graph=True, allow_unused=True)
    used = {name: gradient.flatten().tolist() for name, gradient in zip(leaves, gradients) if gradient is not None}
    return {"value": value.item(), "gradients": used}


values = {"embedding": (embedded() * tensor(question["probe"])).sum(), **losses()}
json.dump({name: describe(value) for name, value in values.items()}, sys.stdout)
