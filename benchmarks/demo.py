"""The demo's time, peak memory, play and left-over processes, on fresh seeds.

python benchmarks/demo.py [--runs N] [--seed S] [--command "make demo ARGS={args}"]
"""

import argparse
import json
import random
import shlex
import sys
import tempfile
import time
from contextlib import suppress
from typing import Any

import psutil

_SAMPLE_EVERY_S = 2


def measure(command: str, seed: int) -> dict[str, Any]:
    words = [word.format(args=f"--json --seed {seed}") for word in shlex.split(command)]
    if "{args}" not in command:
        words += ["--json", "--seed", str(seed)]
    started, peak_bytes, seen = time.monotonic(), 0, set[psutil.Process]()
    with tempfile.TemporaryFile("w+") as output:
        demo = psutil.Popen(words, stdout=output)
        while demo.poll() is None:
            with suppress(psutil.Error):
                family = [demo, *demo.children(recursive=True)]
                seen.update(family[1:])
                peak_bytes = max(peak_bytes, sum(map(_memory, family)))
                demo.wait(_SAMPLE_EVERY_S)
        if demo.returncode:
            sys.exit(f"The demo failed with seed {seed}.")
        output.seek(0)
        report = json.loads(output.readlines()[-1])
    return {
        "seed": seed,
        "seconds": round(time.monotonic() - started),
        "peak_gb": round(peak_bytes / 1e9, 2),
        "left_behind": sum(process.is_running() for process in seen),
        **report,
    }


def _memory(process: psutil.Process) -> int:
    """Proportional set size, so that shared libraries count once."""
    with suppress(psutil.NoSuchProcess):
        return int(process.memory_full_info().pss)
    return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=random.randrange(1, 10**6))
    parser.add_argument("--command", default=shlex.join([sys.executable, "-m", "hotseat", "demo"]))
    options = parser.parse_args()
    runs = [measure(options.command, options.seed + run) for run in range(options.runs)]

    print("   seed  seconds  peak GB  left  day  done  steps  asks  wrong  step ms")
    for run in runs:
        for number, day in enumerate(run["days"], start=1):
            whole = "{seed:7} {seconds:8} {peak_gb:8} {left_behind:5}".format(**run)
            play = "{done:2}/{tasks} {steps:6} {asks:5} {wrong_actions:6} {step_ms:8}".format(**day)
            print(f"{whole} {number:4} {play}")
    print(json.dumps({"runs": runs}))


if __name__ == "__main__":
    main()
