"""Jobs of {seed, bound, count} in; what NumPy's default generator draws below the bound, and its coin tosses, out."""

import json
import sys

from numpy.random import default_rng


def answer(seed, bound, count):
    return {
        "below": default_rng(seed).choice(bound, size=count).tolist(),
        "bits": default_rng(seed).integers(2, size=count, dtype=bool).astype(int).tolist(),
    }


json.dump([answer(**job) for job in json.load(sys.stdin)], sys.stdout)
