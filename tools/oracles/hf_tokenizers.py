"""Loads a tokenizer.json in Hugging Face tokenizers, with default settings, then encodes `texts` and decodes `ids`."""

import json
import sys

from tokenizers import Tokenizer

question = json.load(sys.stdin.buffer)
tokenizer = Tokenizer.from_str(question["tokenizer"])
if hasattr(tokenizer, "compile"):  # From version 1.0.
    tokenizer = tokenizer.compile()
answer = {
    "size": tokenizer.get_vocab_size(),
    "encoded": [encoding.ids for encoding in tokenizer.encode_batch(question["texts"])],
    "decoded": [tokenizer.decode(ids) for ids in question["ids"]],
}
json.dump(answer, sys.stdout)
