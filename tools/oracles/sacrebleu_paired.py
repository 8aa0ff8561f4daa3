"""Jobs of {metric, test, samples, seed, systems, references, countTies} in; sacreBLEU's paired results out."""

import json
import os
import sys

from sacrebleu import significance
from sacrebleu.metrics import METRICS

stock_p_value = significance._compute_p_value


def answer(job):
    os.environ["SACREBLEU_SEED"] = str(job["seed"])
    # Our one departure is that ties count, which lowering the bar by a hair reproduces.
    hair = 1e-10 if job["countTies"] else 0
    significance._compute_p_value = lambda samples, observed: stock_p_value(samples, observed - hair)
    metric = METRICS[job["metric"].upper()](references=job["references"])
    systems = [(str(i), lines) for i, lines in enumerate(job["systems"])]
    _, table = significance.PairedTest(systems, {"": metric}, None, job["test"], job["samples"])()
    _, results = table.values()
    return [{key: float(value) for key, value in vars(result).items() if value is not None} for result in results]


json.dump([answer(job) for job in json.load(sys.stdin.buffer)], sys.stdout)
