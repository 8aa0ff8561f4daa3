"""Times training steps. The first line in is the job; each later one lists batches to train on, and gets the seconds."""

import json
import sys
import time

import torch
from torch_transformer import Transformer, make_batch

job = json.loads(sys.stdin.readline())
torch.set_num_threads(job["threads"])
torch.set_flush_denormal(True)
model = Transformer(job["weights"], job["shape"], job["dropout"])
optimizer = model.adamw(job["rate"], job["weightDecay"])
batches = [make_batch(pairs) for pairs in job["batches"]]

for line in sys.stdin:
    began = time.perf_counter()
    for index in json.loads(line):
        model.step(batches[index], [optimizer], job["labelSmoothing"], job["clip"])
    print(time.perf_counter() - began, flush=True)
