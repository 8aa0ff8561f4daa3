"""The word-level paraphraser in transformers and fasttext, batched, with the vocabulary's logits at the masks alone.

Usage: transformers_paraphrase.py MODEL. It answers each line of JSON with one: the seconds taken, and the paraphrases.
The words to mask come with each sentence, so finding and protecting them costs it nothing.
"""

import copy
import functools
import itertools
import json
import os
import sys
import time
import unicodedata
import warnings

sys.path.insert(0, os.path.join(sys.prefix, "transformers"))

import fasttext
import numpy
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer, logging

logging.set_verbosity_error()
logging.disable_progress_bar()
warnings.simplefilter("ignore")
fasttext.FastText.eprint = lambda *_: None

tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
original = AutoModelForMaskedLM.from_pretrained(sys.argv[1], use_kernels=False).eval()
pieces = tokenizer.convert_ids_to_tokens(range(original.config.vocab_size))
usable = torch.tensor([piece.isalpha() for piece in pieces], dtype=torch.float32)
load_vectors = functools.cache(fasttext.load_model)


@functools.cache
def model_in(precision):
    if precision == "int8":
        return torch.ao.quantization.quantize_dynamic(original, {torch.nn.Linear}, dtype=torch.qint8)
    return original if precision == "float32" else copy.deepcopy(original).to(getattr(torch, precision))


def wording(text):
    return unicodedata.normalize("NFKC", text).lower()


@torch.inference_mode()
def fill(model, texts, count, batch_tokens, padded):
    """Each text's likeliest words. Padding gives fuller batches, and equal lengths need no attention mask."""
    copies = tokenizer(texts)["input_ids"]
    order = sorted(range(len(copies)), key=lambda n: len(copies[n]))
    groups = [order] if padded else [list(group) for _, group in itertools.groupby(order, lambda n: len(copies[n]))]
    found = [None] * len(copies)
    for group in groups:
        while group:
            size = max(1, batch_tokens // len(copies[group[0]]))
            rows, group = group[:size], group[size:]
            ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(copies[n]) for n in rows], True, tokenizer.pad_token_id)
            states = model.bert(ids, attention_mask=ids != tokenizer.pad_token_id if padded else None).last_hidden_state
            best = (model.cls(states[ids == tokenizer.mask_token_id]).float().softmax(-1) * usable).topk(count)
            for n, tokens, probabilities in zip(rows, best.indices.tolist(), best.values.tolist()):
                found[n] = [(pieces[token], probability) for token, probability in zip(tokens, probabilities)]
    return found


def paraphrase(model, vectors, sentences, count, batch_tokens, padded):
    @functools.cache
    def direction(word):
        vector = vectors.get_word_vector(word)
        return vector / (numpy.linalg.norm(vector) or 1)

    gaps = [(n, *gap) for n, parts in enumerate(sentences) for gap in parts]
    fillers = max(10, count)
    texts = [before + tokenizer.mask_token + after for _, before, _, after in gaps]
    scored = [[] for _ in sentences]
    for (n, before, word, after), words in zip(gaps, fill(model, texts, fillers + 8, batch_tokens, padded)):
        for new, probability in [pair for pair in words if wording(pair[0]) != wording(word)][:fillers]:
            scored[n].append((probability + float(direction(word) @ direction(new)), before + new + after))
    return [[text for _, text in sorted(candidates, reverse=True)[:count]] for candidates in scored]


for line in sys.stdin.buffer:
    job = json.loads(line)
    torch.set_num_threads(job["threads"])
    model, vectors = model_in(job["precision"]), load_vectors(job["vectors"])
    start = time.perf_counter()
    found = [paraphrase(model, vectors, group, job["count"], job["batchTokens"], job["padded"]) for group in job["groups"]]
    print(json.dumps({"seconds": time.perf_counter() - start, "texts": sum(found, [])}), flush=True)
