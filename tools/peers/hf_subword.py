"""Times Hugging Face tokenizers on one job of tools/bench/subword.ts, and prints what subword-job.ts prints."""

import json
import resource
import sys
import time

import tokenizers
from tokenizers import Tokenizer, models, pre_tokenizers

job = json.loads(sys.argv[1])
with open(job["text"], encoding="utf-8", newline="\n") as file:
    lines = [line[:-1] for line in file]


def learner():
    from tokenizers.trainers import BpeTrainer

    tokenizer = Tokenizer(models.BPE(byte_fallback=True))
    tokenizer.pre_tokenizer = {
        "metaspace": pre_tokenizers.Metaspace(),
        "punctuation": pre_tokenizers.Sequence([pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]),
    }[job["setting"]]
    reserved = ["<pad>", "<s>", "</s>"] + [f"<0x{byte:02X}>" for byte in range(256)]
    trainer = BpeTrainer(
        vocab_size=job["size"],
        min_frequency=2,
        special_tokens=reserved,
        limit_alphabet=job["characters"],  # As many as we kept, so that both sides learn as many merges.
        show_progress=False,
    )
    return lambda: tokenizer.train([job["text"]], trainer)


def encoder():
    tokenizer = Tokenizer.from_file(job["tokenizer"]).compile()
    if job["setting"] == "batch":
        return lambda: tokenizer.encode_batch(lines)
    return lambda: [tokenizer.encode(line) for line in lines]


seconds = []
for _ in range(job["rounds"]):
    run = learner() if job["task"] == "learn" else encoder()
    start = time.perf_counter()
    run()
    seconds.append(time.perf_counter() - start)

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"name": f"tokenizers {tokenizers.__version__}", "seconds": seconds, "megabytes": peak}))
