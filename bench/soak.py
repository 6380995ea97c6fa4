#!/usr/bin/env python3
"""Grades many good and bad submissions while killing the runners' children at random.

Each must get its own verdict, or a judge_error if one of its children was killed. None may hang,
and no process, scratch file or GPU memory may be left. Exits with 1 otherwise.
"""

import argparse
import ctypes
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARE_ATTACKED = 0.3
HANG_SECONDS = 120
PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Job:
    arguments: list[str]
    verdict: str
    kill_after: float | None = None


def examples() -> list[Job]:
    jobs = [
        Job([str(path), "--problem", problem], path.parent.name)
        for problem in ("hadamard", "matrix-add", "sum", "transpose", "prefix-sum")
        for path in sorted(ROOT.glob(f"submissions/{problem}/*/*.cu"))
    ]
    for path in sorted(ROOT.glob("tests/host/launchers/*.cu")):
        flags = ["--problem", "hadamard", "--size", "5x7", "--time-limit", "0.5"]
        jobs.append(Job([str(path), *flags], path.read_text().split()[2]))
    return jobs


def descendants(ancestor: int) -> list[int]:
    parents: dict[int, int] = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = status.read_text().rpartition(")")[2].split()[:2]
        except (OSError, ValueError):
            continue
        if state != "Z":
            parents[int(status.parent.name)] = int(parent)
    family = [ancestor]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return family[1:]


def kill_a_child(runner: int) -> bool:
    try:
        os.kill(random.choice(descendants(runner)), signal.SIGKILL)
    except (IndexError, ProcessLookupError):
        return False
    return True


def grade(command: list[str], job: Job) -> str:
    """The outcome, which starts with FAILED if it is not allowed."""
    was_killed = False
    with subprocess.Popen([*command, *job.arguments], stdout=subprocess.PIPE) as runner:
        if job.kill_after is not None:
            time.sleep(job.kill_after)
            was_killed = kill_a_child(runner.pid)
        try:
            report = json.loads(runner.communicate(timeout=HANG_SECONDS)[0])
        except (subprocess.TimeoutExpired, json.JSONDecodeError) as error:
            runner.kill()
            return f"FAILED {job.arguments[0]}: {error}"
    if report["verdict"] == job.verdict or (was_killed and report["verdict"] == "judge_error"):
        return f"{report['verdict']}{', a child killed' * was_killed}"
    return f"FAILED {job.arguments[0]} (killed: {was_killed}): {report['summary']}"


def gpu_mebibytes(device: str) -> str:
    if device != "gpu":
        return ""
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader"]
    return subprocess.run(query, check=True, capture_output=True, text=True).stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["gpu", "emulator"])
    parser.add_argument("count", type=int)
    parser.add_argument("--runner", type=Path, default=ROOT / "build/runner")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random.seed(options.seed)
    # Whatever outlives a runner then becomes ours, where it can be found.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    longest_wait = 1.0 if options.device == "gpu" else 0.3
    jobs = [
        Job(job.arguments, job.verdict, random.uniform(0, longest_wait))
        if random.random() < SHARE_ATTACKED
        else job
        for job in random.choices(examples(), k=options.count)
    ]
    command = [str(options.runner), "--device", options.device]
    memory_before = gpu_mebibytes(options.device)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        os.environ["TMPDIR"] = scratch
        outcomes = Counter(pool.map(lambda job: grade(command, job), jobs))
        files = os.listdir(scratch)
    processes = descendants(os.getpid())
    memory_after = gpu_mebibytes(options.device)

    for outcome, count in sorted(outcomes.items()):
        print(f"{count:5} {outcome}")
    print(f"left: {len(processes)} processes, {len(files)} scratch files")
    if memory_before:
        print(f"GPU memory: {memory_before} before, {memory_after} after")
    has_failed = any(outcome.startswith("FAILED") for outcome in outcomes)
    sys.exit(has_failed or bool(processes or files) or memory_before != memory_after)


if __name__ == "__main__":
    main()
