#!/usr/bin/env python3
"""Builds benchmark programs with kiln and times them beside other engines.

The best run counts, and each ratio is kiln's speed over the fastest of the others.
"""

import argparse
import dataclasses
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import chart
import self_timed
import whole_process
from measuring import PEERS, Commands, Failure, Settings, Speed

HERE = Path(__file__).resolve().parent
SUITES = dict.fromkeys(
    ["hello", "stable", "varied", "dynamic", "regexp", "tools", "octane"], whole_process.run_suite
) | {
    "builtins": self_timed.run_cases,
    "cliffs": self_timed.run_cases,
    "pauses": self_timed.run_pauses,
}
# A process that ends in a millisecond needs many runs to show its best time.
HELLO_RUN_FACTOR = 15


def install_tools(programs: list[Path], kiln: str) -> list[Path]:
    """Copies the programs beside kiln with the packages that they use, and moves there."""
    folder = Path(kiln).resolve().parent.parent / "bench-tools"
    shutil.copytree(HERE / "tools", folder, dirs_exist_ok=True)
    # They read their input from node_modules.
    os.chdir(folder)
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts"], check=True)
    return [folder / program.name for program in programs]


def find_peers(suite: str, folder: str | None) -> Commands:
    peers = {}
    for name in PEERS if suite == "hello" else ["node", "bun"]:
        if path := shutil.which(name, path=folder):
            peers[name] = [path]
        else:
            print(f"{name} is not in {folder or 'PATH'}, so it is left out", file=sys.stderr)
    return peers


def run_suite(suite: str, programs: list[Path], args: argparse.Namespace) -> list[Speed]:
    settings = Settings(args.kiln, args.runs, args.timeout, args.train)
    if suite == "hello":
        settings = dataclasses.replace(settings, runs=args.runs * HELLO_RUN_FACTOR, trains=False)
    if suite == "tools":
        programs = install_tools(programs, args.kiln)
    others = {"run": [args.kiln, "run"]} if args.with_run else {}
    return SUITES[suite](suite, programs, others | find_peers(suite, args.peers), settings)


def absolute(path: str) -> str:
    return os.path.abspath(path)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="SUITE|NAME", help=", ".join(SUITES))
    add("--kiln", required=True, type=absolute, help="the compiler to measure")
    add("--peers", metavar="DIR", type=absolute, help="holds node, bun and qjs (or PATH)")
    add("--octane", metavar="DIR", type=Path, help="holds NAME.cjs and NAME.out")
    add("--with-run", action="store_true", help="also time kiln run")
    add("--train", action="store_true", help="also time a build from a training run")
    add("--chart", metavar="FILE", type=absolute, help="draw the ratios in an SVG file")
    add("--runs", type=int, default=3, help="timed runs of each process (default: 3)")
    add("--timeout", type=float, default=300, help="seconds (default: 300)")
    args = parser.parse_intermixed_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")

    programs = {suite: sorted((HERE / suite).glob("*.*js")) for suite in SUITES}
    if args.octane:
        programs["octane"] = sorted(args.octane.resolve().glob("*.cjs"))
    if not programs["octane"] and (args.octane or "octane" in args.names):
        parser.error("octane needs --octane DIR, a folder of NAME.cjs and NAME.out files")
    suites = [name for name in args.names if name in SUITES] or list(SUITES)
    if "tools" in args.names and not shutil.which("npm"):
        parser.error("tools needs npm, to install the packages that it runs")
    if not shutil.which("npm"):
        programs["tools"] = []
    names = {name for name in args.names if name not in SUITES}
    if unknown := names - {program.stem for suite in suites for program in programs[suite]}:
        parser.error(f"no such suite or program: {', '.join(sorted(unknown))}")

    speeds: list[Speed] = []
    succeeded = True
    for suite in suites:
        if chosen := [p for p in programs[suite] if not names or p.stem in names]:
            try:
                speeds += run_suite(suite, chosen, args)
            except Failure as failure:
                print(f"FAILED: {failure}")
                succeeded = False
            print(flush=True)
    if args.chart:
        Path(args.chart).write_text(chart.draw([s for s in speeds if not math.isnan(s.built)]))
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
