"""Learns a SentencePiece model from `corpus` with each set of `options`, and gives its file and its ids for `texts`."""

import base64
import io
import json
import sys

import sentencepiece

question = json.load(sys.stdin.buffer)
answers = []
for options in question["options"]:
    file = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(question["corpus"]), model_writer=file, hard_vocab_limit=False, minloglevel=2, **options
    )
    model = sentencepiece.SentencePieceProcessor(model_proto=file.getvalue())
    answers.append(
        {
            "file": base64.b64encode(file.getvalue()).decode(),
            "pieces": [model.id_to_piece(id) for id in range(len(model))],
            "ids": model.encode(question["texts"]),
        }
    )
json.dump(answers, sys.stdout)
