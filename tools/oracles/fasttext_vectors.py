"""Gives the fasttext package's vectors of `words`, from each of `models`.

One with `settings` is first trained by the package on `text`, and one with `quantize` is then made a quantised classifier.
"""

import json
import sys

import fasttext

question = json.load(sys.stdin.buffer)
fasttext.FastText.eprint = lambda *_: None
answers = []
for case in question["models"]:
    if "settings" in case:
        train = fasttext.train_supervised if case.get("quantize") else fasttext.train_unsupervised
        model = train(question["text"], thread=1, verbose=0, **case["settings"])
        if case.get("quantize"):
            model.quantize()
        model.save_model(case["path"])
    model = fasttext.load_model(case["path"])
    answers.append({"known": model.words, "vectors": [model.get_word_vector(word).tolist() for word in question["words"]]})
json.dump(answers, sys.stdout)
