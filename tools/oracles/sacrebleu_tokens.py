"""{tokenizers, lines} in; the tokens that sacreBLEU's BLEU sees in each line, for each tokeniser, out."""

import json
import sys

from sacrebleu.metrics import BLEU

question = json.load(sys.stdin.buffer)
metrics = {name: BLEU(tokenize=name) for name in question["tokenizers"]}
tokens = {name: [bleu._preprocess_segment(line).split() for line in question["lines"]] for name, bleu in metrics.items()}
json.dump(tokens, sys.stdout)
