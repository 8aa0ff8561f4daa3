"""Trains a peer on a file of `source ||| target` lines, and prints its time, memory and the first pairs' links.

fast_align is SYSTRAN's build, which joins the directions itself. It aligns in a separate step, from Python, so
only its training is timed.
"""

import json
import resource
import sys
import time
from itertools import islice
from pathlib import Path

peer, text, wanted = sys.argv[1], sys.argv[2], int(sys.argv[3])
outputs = [f"{text}.forward", f"{text}.reverse"]


def read_pairs(limit=None):
    with open(text, encoding="utf-8") as lines:
        return [line.split(" ||| ") for line in islice(lines, limit)]


def measured():
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return {"seconds": time.perf_counter() - start, "megabytes": peak / (2**20 if sys.platform == "darwin" else 2**10)}


if peer == "fast_align":
    import systran_align

    start = time.perf_counter()
    # Its -d -o -v, which beat a weaker diagonal and none on the development links.
    systran_align.generate_alignment_probabilities(
        text, *outputs, favor_diagonal=True, optimize_tension=True, variational_bayes=True
    )
    result = measured()
    aligner = systran_align.Aligner(*outputs)
    links = (aligner.align(source.split(), target.split())["alignments"] for source, target in read_pairs(wanted))
    result["forward"] = result["reverse"] = [" ".join(f"{i}-{j}" for i, j in pair) for pair in links]
else:
    import eflomal

    start = time.perf_counter()
    eflomal.Aligner().align(*zip(*read_pairs()), links_filename_fwd=outputs[0], links_filename_rev=outputs[1])
    result = measured()
    result["forward"], result["reverse"] = (Path(path).read_text().splitlines()[:wanted] for path in outputs)
print(json.dumps(result))
