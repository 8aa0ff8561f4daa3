"""Pairs of token lists, [hypothesis, reference], in; NLTK's RIBES for each out, as it is and as the authors define it.

NLTK places a repeated word by its right neighbours first, and gives up on long contexts. The script of RIBES's authors
tries the left first, and every length. Mirroring both sentences and padding them with words that match nothing removes
both differences, and leaves the alignment and the rank correlation to NLTK.
"""

import json
import math
import sys

from nltk.translate.ribes_score import kendall_tau, sentence_ribes, word_rank_alignment


def as_defined(hypothesis, reference):
    padding = len(hypothesis) + 1
    order = word_rank_alignment(reference[::-1] + [0] * padding, hypothesis[::-1] + [1] * padding)
    if not order:
        return 0
    correlation = 1 if len(order) == len(reference) == 1 else kendall_tau(order)
    brevity = min(1, math.exp(1 - len(reference) / len(hypothesis)))
    return correlation * (len(order) / len(hypothesis)) ** 0.25 * brevity**0.1


pairs = json.load(sys.stdin.buffer)
json.dump([{"stock": sentence_ribes([ref], hyp), "asDefined": as_defined(hyp, ref)} for hyp, ref in pairs], sys.stdout)
