"""Dual learning and reconstruction from given weights and a batch: each loss, the gradients, and each pair's scores."""

import json
import math
import sys
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import save_file

sys.path.insert(0, str(Path(__file__).parent.parent / "peers"))
from torch_transformer import BOS, EOS, PAD, Transformer, padded  # noqa: E402


class Dual(Transformer):
    def run(self, stack, side, ids, memory=None):
        """With no memory a stack is an encoder: it sees the future, and its cross-attention gives zero."""
        visible = (ids != PAD)[:, None, None, :]
        x = F.embedding(ids, self.weights[f"{self.table(side)}.weight"]) * math.sqrt(self.shape["width"])
        x = x + self.positions[: ids.shape[1]]
        for layer in range(self.shape["encoderLayers" if stack == "encoder" else "decoderLayers"]):
            name = f"{stack}.{layer}"
            x = self.residual(f"{name}.self", x, lambda y: self.attention(f"{name}.self", y, y, None if memory else visible))
            if memory:
                x = self.residual(f"{name}.memory", x, lambda y: self.attention(f"{name}.cross", y, *memory))
            elif f"{name}.memory.norm.scale" in self.weights:
                x = self.residual(f"{name}.memory", x, torch.zeros_like)
            name += ".feedForward"
            x = self.residual(name, x, lambda y: self.dense(f"{name}.out", F.silu(self.dense(f"{name}.in", y))))
        return (self.norm(stack, x) if self.shape["norm"] == "pre" else x), visible


def answer(job):
    model = Dual(job["weights"], job["shape"])
    started = {side: padded([[BOS] + pair[side] for pair in job["pairs"]]) for side in ("source", "target")}
    ended = {side: padded([pair[side] + [EOS] for pair in job["pairs"]]) for side in ("source", "target")}
    stacks = {"source": "encoder", "target": "decoder"}
    losses, scores = {}, {}

    def decode(name, stack, side, memory):
        output = model.run(stack, side, started[side], memory)
        logits = model.dense(model.table(side), output[0]).transpose(1, 2)  # [sentence, vocabulary, length]
        losses[name] = F.cross_entropy(logits, ended[side], ignore_index=PAD, label_smoothing=job["labelSmoothing"])
        scores[name] = (-F.cross_entropy(logits, ended[side], ignore_index=PAD, reduction="none").sum(1)).tolist()
        return output

    directions = [
        ("source", "target", "translation", "reconstruction", "reconstructor"),
        ("target", "source", "reverseTranslation", "reverseReconstruction", "reverseReconstructor"),
    ]
    total = 0
    for x, y, translation, reconstruction, separate in directions[: 2 if job["dual"] else 1]:
        states = decode(translation, stacks[y], y, model.run(stacks[x], x, ended[x]))
        total = total + losses[translation]
        if job["reconstruction"] != "none":
            decode(reconstruction, separate if job["reconstruction"] == "separate" else stacks[x], x, states)
            total = total + job["weight"] * losses[reconstruction]
    total.backward()
    save_file({name: weight.grad for name, weight in model.weights.items()}, job["out"])
    return {"losses": {name: loss.item() for name, loss in losses.items()}, "scores": scores}


json.dump([answer(job) for job in json.load(sys.stdin)], sys.stdout)
