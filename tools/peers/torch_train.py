"""Times training steps.

The first line in is the job, and is answered with the device's name. Each later one lists steps, each a batch's index and
a rate, and is answered with their seconds. It may also name a file for the weights after them.
"""

import json
import sys
import time

import torch
from safetensors.torch import save_file
from torch_transformer import Transformer, make_batch

job = json.loads(sys.stdin.readline())
device = torch.accelerator.current_accelerator(check_available=True) if job["gpu"] else torch.device("cpu")
if device is None:
    sys.exit("This PyTorch finds no GPU.")
torch.set_num_threads(job["threads"])
torch.set_flush_denormal(True)
torch.backends.cuda.matmul.allow_tf32 = True
model = Transformer(job["weights"], job["shape"], job["dropout"], str(device))
optimizers = model.optimizers(job)
batches = [make_batch(pairs) for pairs in job["batches"]]
print(torch.cuda.get_device_name() if device.type == "cuda" else device.type, flush=True)

for line in sys.stdin:
    request = json.loads(line)
    began = time.perf_counter()
    for index, rate in request["steps"]:
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
        model.step([part.to(device) for part in batches[index]], optimizers, job["labelSmoothing"], job["clip"])
    if job["gpu"]:
        torch.accelerator.synchronize()
    seconds = time.perf_counter() - began
    if "save" in request:
        save_file({name: weight.detach().cpu() for name, weight in model.weights.items()}, request["save"])
    print(seconds, flush=True)
