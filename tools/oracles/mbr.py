"""Each candidate's mean score against its whole list, by a loop over sacreBLEU or by fastchrf, and the time taken."""
import json
import sys
import time
from importlib.metadata import version

question = json.load(sys.stdin)
lists = question["lists"]

if question["peer"] == "fastchrf":
    from fastchrf import pairwise_chrf

    def matrices():
        # One call for all lists, so that it can use every core.
        return pairwise_chrf(lists, lists)

else:
    from sacrebleu.metrics import BLEU, CHRF

    metric = CHRF() if question["metric"] == "chrf" else BLEU(effective_order=True, tokenize=question.get("tokenize"))

    def matrices():
        return [[[metric.sentence_score(one, [other]).score for other in texts] for one in texts] for texts in lists]


began, cpu = time.perf_counter(), time.process_time()
means = [[sum(row) / len(row) for row in matrix] for matrix in matrices()]
seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu
json.dump({"means": means, "seconds": seconds, "cpuSeconds": cpu_seconds, "version": version(question["peer"])}, sys.stdout)
