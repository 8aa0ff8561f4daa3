"""Jobs of {metric, options, hypotheses, references} in; sacreBLEU's statistics and scores for each out."""

import json
import re
import sys

from sacrebleu.metrics import METRICS


def snake_case(name):
    return "max_ngram_order" if name == "maxOrder" else re.sub("[A-Z]", lambda match: "_" + match[0].lower(), name)


def answer(job):
    options = {snake_case(name): value for name, value in job["options"].items()}
    metric = METRICS[job["metric"].upper()](**options, **({"force": True} if job["metric"] == "bleu" else {}))
    statistics = metric._extract_corpus_statistics(job["hypotheses"], job["references"])
    corpus = metric._aggregate_and_compute([list(row) for row in statistics])
    return {
        "statistics": statistics,
        "sentenceScores": [metric._compute_score_from_stats(list(row)).score for row in statistics],
        "score": corpus.score,
        "name": corpus.name,
        "verbose": corpus._verbose,
        "signature": metric.get_signature().format(),
    }


json.dump([answer(job) for job in json.load(sys.stdin.buffer)], sys.stdout)
