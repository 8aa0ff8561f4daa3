"""Honyaku's encoder-decoder in plain PyTorch, on padded batches, reading the same weights by name."""

import math

import torch
import torch.nn.functional as F
from safetensors.torch import load_file

PAD, BOS, EOS = 0, 1, 2


def padded(rows):
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=PAD)


def make_batch(pairs):
    """Encoder input, decoder input and decoder output, each [sentence, length]."""
    return (
        padded([pair["source"] + [EOS] for pair in pairs]),
        padded([[BOS] + pair["target"] for pair in pairs]),
        padded([pair["target"] + [EOS] for pair in pairs]),
    )


class Transformer:
    def __init__(self, weights_path, shape, dropout=0.0, device="cpu"):
        self.weights = {name: tensor.clone().requires_grad_() for name, tensor in load_file(weights_path, device).items()}
        self.shape, self.dropout = shape, dropout
        width = shape["width"]
        angles = torch.arange(1024, dtype=torch.float64)[:, None] / 10000 ** (torch.arange(0, width, 2).double() / width)
        waves = [angles.sin(), angles.cos()]
        joined = torch.cat(waves, 1) if shape["positions"] == "halves" else torch.stack(waves, 2).flatten(1)
        self.positions = joined.float().to(device)

    def table(self, side):
        return "embedding" if "embedding.weight" in self.weights else f"{side}.embedding"

    def dense(self, name, x):
        return F.linear(x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def norm(self, name, x):
        return F.layer_norm(x, x.shape[-1:], self.weights[f"{name}.norm.scale"], self.weights[f"{name}.norm.shift"])

    def residual(self, name, x, branch):
        if self.shape["norm"] == "pre":
            return x + F.dropout(branch(self.norm(name, x)), self.dropout)
        return self.norm(name, x + F.dropout(branch(x), self.dropout))

    def attention(self, name, x, memory, visible):
        def heads(part, rows):  # [sentence, head, length, head width]
            return self.dense(f"{name}.{part}", rows).unflatten(-1, (self.shape["heads"], -1)).transpose(1, 2)

        query, key, value = heads("query", x), heads("key", memory), heads("value", memory)
        mixed = F.scaled_dot_product_attention(query, key, value, attn_mask=visible, is_causal=visible is None)
        return self.dense(f"{name}.output", mixed.transpose(1, 2).flatten(2))

    def stack(self, stack, side, ids, visible, memory=None):
        activation = F.relu if self.shape["activation"] == "relu" else F.silu
        words = F.embedding(ids, self.weights[f"{self.table(side)}.weight"]) * math.sqrt(self.shape["width"])
        x = F.dropout(words + self.positions[: ids.shape[1]], self.dropout)
        for layer in range(self.shape[f"{stack}Layers"]):
            name = f"{stack}.{layer}"
            own = visible if memory is None else None
            x = self.residual(f"{name}.self", x, lambda y: self.attention(f"{name}.self", y, y, own))
            if memory is not None:
                x = self.residual(f"{name}.memory", x, lambda y: self.attention(f"{name}.cross", y, memory, visible))
            name += ".feedForward"
            x = self.residual(name, x, lambda y: self.dense(f"{name}.out", activation(self.dense(f"{name}.in", y))))
        return self.norm(stack, x) if self.shape["norm"] == "pre" else x

    def loss(self, batch, smoothing):
        """The mean over the target tokens. Padding is dropped before the output layer, the dearest one."""
        source, given, wanted = batch
        visible = (source != PAD)[:, None, None, :]
        memory = self.stack("encoder", "source", source, visible)
        states = self.stack("decoder", "target", given, visible, memory)
        real = wanted != PAD
        return F.cross_entropy(self.dense(self.table("target"), states[real]), wanted[real], label_smoothing=smoothing)

    def adamw(self, rate, weight_decay, names=None):
        weights = [self.weights[name] for name in names or self.weights]
        groups = [
            {"params": [w for w in weights if w.dim() > 1], "weight_decay": weight_decay},
            {"params": [w for w in weights if w.dim() == 1], "weight_decay": 0},
        ]
        return torch.optim.AdamW(groups, lr=rate, betas=(0.9, 0.98), fused=True)

    def optimizers(self, job):
        if job["optimizer"] == "adamw":
            return [self.adamw(job["rate"], job["weightDecay"])]
        matrices = [name for name, weight in self.weights.items() if weight.dim() == 2 and "embedding" not in name]
        options = {"lr": job["rate"], "weight_decay": job["weightDecay"], "adjust_lr_fn": "match_rms_adamw"}
        options |= {"momentum": job["muon"]["momentum"], "ns_steps": job["muon"]["rounds"]}
        others = [name for name in self.weights if name not in matrices]
        muon = torch.optim.Muon([self.weights[name] for name in matrices], **options)
        return [muon, self.adamw(job["rate"], job["weightDecay"], others)]

    def step(self, batch, optimizers, smoothing, clip):
        for optimizer in optimizers:
            optimizer.zero_grad()
        # A card that has bfloat16 is fastest with it.
        with torch.autocast("cuda", torch.bfloat16, enabled=batch[0].is_cuda and torch.cuda.is_bf16_supported(False)):
            loss = self.loss(batch, smoothing)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), clip, foreach=True)
        for optimizer in optimizers:
            optimizer.step()
