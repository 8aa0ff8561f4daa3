"""Translates with CTranslate2 for tools/bench/translate.ts: text in and text out, as Honyaku does.

Usage: ctranslate2_translate.py MODEL TOKENIZER COMPUTE_TYPE. Each line of input is a job, and gets one line of output.
"""

import json
import sys
import time

sys.modules["torch"] = None  # CTranslate2's converters would import it, which takes seconds.

import ctranslate2
from tokenizers import Tokenizer

model, tokenizer_file, compute_type = sys.argv[1:]
tokenizer = Tokenizer.from_file(tokenizer_file).compile()
translators = {}


def translate(translator, lines, options):
    encodings = tokenizer.encode_batch(lines) if len(lines) > 1 else [tokenizer.encode(lines[0])]
    results = translator.translate_batch([list(map(str, each.ids)) for each in encodings], **options)
    return [tokenizer.decode(list(map(int, result.hypotheses[0]))).strip() for result in results]


for line in sys.stdin:
    job = json.loads(line)
    inter, intra = threads = tuple(job["threads"])
    if threads not in translators:
        translators[threads] = ctranslate2.Translator(
            model, compute_type=compute_type, inter_threads=inter, intra_threads=intra
        )
        translate(translators[threads], job["groups"][0][:1] * 2 * inter, {**job["options"], "max_batch_size": 1})
    start = time.perf_counter()
    texts = [text for lines in job["groups"] for text in translate(translators[threads], lines, job["options"])]
    print(json.dumps({"seconds": time.perf_counter() - start, "texts": texts}), flush=True)
