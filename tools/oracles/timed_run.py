"""A command in; its output, wall seconds and peak memory out. Node cannot read a child's resource use."""

import json
import resource
import subprocess
import sys
import time

command = json.load(sys.stdin)
start = time.perf_counter()
output = subprocess.run(command, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
json.dump({"output": output, "seconds": seconds, "megabytes": peak}, sys.stdout)
