"""From given weights and a batch: PyTorch's loss and gradients, and its weights after some steps, if asked."""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file

sys.path.insert(0, str(Path(__file__).parent.parent / "peers"))
from torch_transformer import Transformer, make_batch  # noqa: E402


def optimizers(model, job):
    if job["optimizer"] == "adamw":
        return [model.adamw(job["rate"], job["weightDecay"])]
    matrices = [name for name, weight in model.weights.items() if weight.dim() == 2 and "embedding" not in name]
    options = {"lr": job["rate"], "weight_decay": job["weightDecay"], "adjust_lr_fn": "match_rms_adamw"}
    options |= {"momentum": job["muon"]["momentum"], "ns_steps": job["muon"]["rounds"]}
    others = [name for name in model.weights if name not in matrices]
    muon = torch.optim.Muon([model.weights[name] for name in matrices], **options)
    return [muon, model.adamw(job["rate"], job["weightDecay"], others)]


def answer(job):
    model = Transformer(job["weights"], job["shape"])
    batch = make_batch(job["pairs"])
    loss = model.loss(batch, job["labelSmoothing"])
    loss.backward()
    found = {f"gradients/{name}": weight.grad.clone() for name, weight in model.weights.items()}
    chosen = optimizers(model, job)
    for _ in range(job["steps"]):
        model.step(batch, chosen, job["labelSmoothing"], job["clip"])
    found |= {f"weights/{name}": weight.detach() for name, weight in model.weights.items()}
    save_file(found, job["out"])
    return loss.item()


json.dump([answer(job) for job in json.load(sys.stdin)], sys.stdout)
