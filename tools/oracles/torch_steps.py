"""From given weights and a batch: PyTorch's loss and gradients, and its weights after some steps, if asked."""

import json
import sys
from pathlib import Path

from safetensors.torch import save_file

sys.path.insert(0, str(Path(__file__).parent.parent / "peers"))
from torch_transformer import Transformer, make_batch  # noqa: E402


def answer(job):
    model = Transformer(job["weights"], job["shape"])
    batch = make_batch(job["pairs"])
    loss = model.loss(batch, job["labelSmoothing"])
    loss.backward()
    found = {f"gradients/{name}": weight.grad.clone() for name, weight in model.weights.items()}
    chosen = model.optimizers(job)
    for _ in range(job["steps"]):
        model.step(batch, chosen, job["labelSmoothing"], job["clip"])
    found |= {f"weights/{name}": weight.detach() for name, weight in model.weights.items()}
    save_file(found, job["out"])
    return loss.item()


json.dump([answer(job) for job in json.load(sys.stdin)], sys.stdout)
