"""Runs the programs that time their own parts: the builtins, the cliffs and the pauses."""

import re
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import (
    PEERS,
    Commands,
    Failure,
    Settings,
    Speed,
    build,
    print_row,
    run,
    run_with_peak,
    speed_over_peers,
)

# By case: its time, and its result.
Cases = dict[str, tuple[float, str]]
Reader = Callable[[list[str], Settings], Cases]


def each_command(
    program: Path, others: Commands, settings: Settings, runs: int = 1
) -> Iterator[tuple[str, list[str]]]:
    """The engines take turns."""
    with tempfile.TemporaryDirectory() as folder:
        build(program, Path(folder, program.stem), settings)
        for _ in range(runs):
            yield "built", [f"{folder}/{program.stem}"]
            for engine, command in others.items():
                yield engine, [*command, str(program)]


def best_cases(
    program: Path, others: Commands, settings: Settings, read: Reader
) -> dict[str, Cases]:
    best: dict[str, Cases] = {}
    for engine, command in each_command(program, others, settings, settings.runs):
        cases = best.setdefault(engine, {})
        for name, found in read(command, settings).items():
            cases[name] = min(found, cases.get(name, found))
    return best


def read_family(command: list[str], settings: Settings) -> Cases:
    lines = run(command, settings, keeps_output=False).errors.decode().splitlines()
    return {name: (float(time), result) for name, time, result in map(str.split, lines)}


def read_cliffs(command: list[str], settings: Settings) -> Cases:
    """The times of the awkward forms. The program checks its own results."""
    lines = run(command, settings).output.decode().splitlines()
    return {name: (float(time) * 1000, "") for name, _, time, _ in map(str.split, lines)}


def compare_cases(
    program: Path, others: Commands, settings: Settings, read: Reader
) -> list[float]:
    """Prints a row for each case, and gives the built program's speeds."""
    cases = best_cases(program, others, settings, read)
    own = [engine for engine in cases if engine not in PEERS]
    print_row(program.stem, [f"{engine} us" for engine in cases] + own)
    speeds: dict[str, list[float]] = {engine: [] for engine in own}
    for name in cases["built"]:
        if len({found[name][1] for found in cases.values()}) > 1:
            raise Failure(f"the engines differ on {program.stem} {name}")
        times = {engine: found[name][0] for engine, found in cases.items()}
        for engine in own:
            speeds[engine].append(speed_over_peers(times, engine))
        cells = [f"{time:.3f}" for time in times.values()]
        print_row(name, cells + [f"{speeds[engine][-1]:.2f}x" for engine in own])
    summaries: dict[str, Callable[[list[float]], float]] = {
        "geometric mean": statistics.geometric_mean, "worst": min}
    for label, summarize in summaries.items():
        print_row(label, [""] * len(cases) + [f"{summarize(speeds[e]):.2f}x" for e in own])
    print()
    return speeds["built"]


def run_cases(
    suite: str, programs: list[Path], others: Commands, settings: Settings
) -> list[Speed]:
    read = read_cliffs if suite == "cliffs" else read_family
    return [
        Speed(suite, p.stem, statistics.geometric_mean(compare_cases(p, others, settings, read)))
        for p in programs
    ]


def run_pauses(
    suite: str, programs: list[Path], others: Commands, settings: Settings
) -> list[Speed]:
    """At the usual size, and with four times the heap."""
    print_row(suite, ["p99.9 ms", "longest ms", "whole ms", "peak MB"])
    for program in programs:
        for engine, command in each_command(program, others, settings):
            for size in ["8000"] + (["32000"] if engine == "built" else []):
                result, peak = run_with_peak([*command, size], settings)
                frames = re.findall(r"(?:p99\.9|max) ([\d.]+)", result.output.decode())
                totals = [f"{result.seconds * 1000:.0f}", f"{peak:.0f}"]
                print_row(f"{engine}, {size} trees", frames + totals)
    return []
