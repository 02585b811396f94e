"""Interleaves timings: each round runs every peer and then qc, so noise falls on all alike."""

import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Medians:
    """Holds seconds by contender: on the clock, and of this process's own CPU."""

    wall: dict[str, float]
    cpu: dict[str, float]


def race(benchmark, subject, peers, rounds, *, warm_up=True, prepare=None):
    """Times `subject`, as "qc", against the named `peers`. `prepare` runs untimed before qc.

    Each callable takes the round's number, so that all can turn to the same input.
    pytest-benchmark records the subject; the peers run in its set-up step.
    """
    walls, cpus = defaultdict(list), defaultdict(list)
    numbers = iter(range(rounds + warm_up))

    def clock(name, contender, number):
        began, cpu_began = time.perf_counter(), time.process_time()
        contender(number)
        if number or not warm_up:
            walls[name].append(time.perf_counter() - began)
            cpus[name].append(time.process_time() - cpu_began)

    def run_peers():
        number = next(numbers)
        for name, peer in peers.items():
            clock(name, peer, number)
        if prepare:
            prepare(number)
        return ("qc", subject, number), {}

    benchmark.pedantic(clock, setup=run_peers, rounds=rounds, warmup_rounds=int(warm_up))
    medians = Medians(
        {name: statistics.median(times) for name, times in walls.items()},
        {name: statistics.median(times) for name, times in cpus.items()},
    )
    benchmark.extra_info.update(median_seconds=medians.wall, median_cpu_seconds=medians.cpu)
    return medians


def all_cores():
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def core_counts():
    """Gives counts of cores from 1 to all, where the system lets a process be pinned."""
    return range(1, all_cores() + 1) if hasattr(os, "sched_setaffinity") else [all_cores()]


@contextmanager
def pinned(cores):
    """Confines this thread, and the threads and processes that it starts, to so many cores."""
    if cores == all_cores():
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@contextmanager
def busy_loops(count):
    """Runs processes that only use the processor, and that end if this one does."""
    code = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(10_000))"
    loops = [subprocess.Popen([sys.executable, "-IS", "-c", code]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
