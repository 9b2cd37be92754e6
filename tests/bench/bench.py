#!/usr/bin/env python3
"""Builds benchmark programs with kiln and times them beside other engines.

Each figure is that of a whole process. The engines take turns, so that a busy
moment on the machine falls on all alike, and the best run of each counts.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUITES = ["stable", "varied", "dynamic", "regexp", "tools", "hello", "octane"]
# A process that ends in a millisecond needs many runs to show its best time.
HELLO_RUN_FACTOR = 15

# The command that runs a program, by the name of its column.
Peers = dict[str, list[str]]


class Failure(Exception):
    """A program could not be built, or did not print what it should."""


@dataclass
class Result:
    name: str
    build_seconds: float
    megabytes: float
    seconds: dict[str, float] = field(default_factory=dict)
    peak_megabytes: dict[str, float] = field(default_factory=dict)


def run_checked(command: list[str], expected: bytes, timeout: float) -> float:
    """Runs the command and gives the seconds that it took."""
    start = time.perf_counter()
    try:
        process = subprocess.run(command, capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{command[0]} took more than {timeout:g} s") from error
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        message = process.stderr.decode(errors="replace").strip()[:300]
        raise Failure(f"{command[0]} exited with {process.returncode}: {message}")
    if process.stdout != expected:
        raise Failure(f"{command[0]} printed the wrong output")
    return seconds


def peak_megabytes(command: list[str], expected: bytes, timeout: float) -> float:
    # A child of this process would report at least Python's own memory.
    with tempfile.NamedTemporaryFile("r") as report:
        run_checked(["time", "-f", "%M", "-o", report.name, *command], expected, timeout)
        return int(report.read()) / 1024


def training_run(program: Path) -> tuple[list[str], bytes]:
    """The arguments and output of the small run that NAME.SIZE.out records, or else of the full one."""
    if small := next(program.parent.glob(f"{program.stem}.*.out"), None):
        return [small.suffixes[-2][1:]], small.read_bytes()
    return [], program.with_suffix(".out").read_bytes()


def measure(program: Path, peers: Peers, runs: int, args: argparse.Namespace) -> Result:
    expected = program.with_suffix(".out").read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        executable = Path(folder, program.stem)
        build = [args.kiln, "build", str(program), "-o", str(executable)]
        name, printed = program.stem, b""
        if args.train:
            arguments, printed = training_run(program)
            build += ["--train", "--", *arguments]
            name += "" if arguments else "*"
        build_seconds = run_checked(build, printed, args.timeout)
        result = Result(name, build_seconds, executable.stat().st_size / 2**20)
        commands = {"kiln": [str(executable)]}
        commands |= {name: [*command, str(program)] for name, command in peers.items()}
        for engine, command in commands.items():
            result.peak_megabytes[engine] = peak_megabytes(command, expected, args.timeout)
        for _ in range(runs):
            for engine, command in commands.items():
                seconds = run_checked(command, expected, args.timeout)
                result.seconds[engine] = min(seconds, result.seconds.get(engine, seconds))
    return result


def geometric_mean(results: list[Result]) -> Result:
    mean = statistics.geometric_mean
    engines = results[0].seconds
    return Result(
        "geometric mean",
        mean(result.build_seconds for result in results),
        mean(result.megabytes for result in results),
        {e: mean(result.seconds[e] for result in results) for e in engines},
        {e: mean(result.peak_megabytes[e] for result in results) for e in engines},
    )


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<18}" + "".join(f"{cell:>10}" for cell in cells), flush=True)


def print_result(result: Result) -> None:
    own = result.seconds["kiln"]
    cells = [f"{seconds * 1000:.1f}" for seconds in result.seconds.values()]
    cells += [f"{seconds / own:.2f}x" for e, seconds in result.seconds.items() if e != "kiln"]
    cells += [f"{megabytes:.1f}" for megabytes in result.peak_megabytes.values()]
    print_row(result.name, cells + [f"{result.build_seconds:.2f}", f"{result.megabytes:.1f}"])


def install_tools(programs: list[Path], kiln: str) -> list[Path]:
    """Copies the programs beside kiln with the packages that they use, and moves there."""
    folder = Path(kiln).resolve().parent.parent / "bench-tools"
    shutil.copytree(HERE / "tools", folder, dirs_exist_ok=True)
    # They read their input from node_modules.
    os.chdir(folder)
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts"], check=True)
    return [folder / program.name for program in programs]


def find_peers(suite: str, folder: str | None) -> Peers:
    peers = {}
    for name in ["node", "bun"] + (["qjs"] if suite == "hello" else []):
        if path := shutil.which(name, path=folder):
            peers[name] = [path]
        else:
            print(f"{name} is not in {folder or 'PATH'}, so it is left out", file=sys.stderr)
    return peers


def run_suite(suite: str, programs: list[Path], args: argparse.Namespace) -> bool:
    """Prints the suite's table, and tells whether every program worked."""
    peers = find_peers(suite, args.peers)
    if args.with_run:
        peers["run"] = [args.kiln, "run"]
    engines = ["kiln", *peers]
    print_row(
        suite,
        [f"{engine} ms" for engine in engines]
        + [f"vs {peer}" for peer in peers]
        + [f"{engine} MB" for engine in engines]
        + ["build s", "file MB"],
    )
    runs = args.runs * (HELLO_RUN_FACTOR if suite == "hello" else 1)
    results = []
    for program in programs:
        try:
            results.append(measure(program, peers, runs, args))
            print_result(results[-1])
        except Failure as failure:
            print(f"{program.stem:<18}FAILED: {failure}", flush=True)
    if len(results) == len(programs) > 1:
        print_result(geometric_mean(results))
    if any(result.name.endswith("*") for result in results):
        print("* trained on the input that is measured")
    print()
    return len(results) == len(programs)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SUITE|NAME", help=", ".join(SUITES))
    parser.add_argument("--kiln", required=True, help="the compiler to measure")
    parser.add_argument("--peers", metavar="DIR", help="holds node, bun and qjs (default: PATH)")
    parser.add_argument("--octane", metavar="DIR", type=Path, help="holds NAME.cjs and NAME.out")
    parser.add_argument("--with-run", action="store_true", help="also time kiln run")
    parser.add_argument("--train", action="store_true", help="build from a training run")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each (default: 3)")
    parser.add_argument("--timeout", type=float, default=120, help="seconds (default: 120)")
    args = parser.parse_intermixed_args()
    args.kiln = os.path.abspath(args.kiln)
    args.peers = args.peers and os.path.abspath(args.peers)
    if args.runs < 1:
        parser.error("--runs must be at least 1")

    programs = {suite: sorted((HERE / suite).glob("*.*js")) for suite in SUITES}
    if args.octane:
        programs["octane"] = sorted(args.octane.resolve().glob("*.cjs"))
    if not programs["octane"] and (args.octane or "octane" in args.names):
        parser.error("octane needs --octane DIR, a folder of NAME.cjs and NAME.out files")
    suites = [name for name in args.names if name in SUITES] or SUITES
    if "tools" in args.names and not shutil.which("npm"):
        parser.error("tools needs npm, to install the packages that it runs")
    if not shutil.which("npm"):
        programs["tools"] = []
    names = {name for name in args.names if name not in SUITES}
    if unknown := names - {program.stem for suite in suites for program in programs[suite]}:
        parser.error(f"no such suite or program: {', '.join(sorted(unknown))}")

    os.environ["NO_COLOR"] = "1"
    succeeded = True
    for suite in suites:
        if chosen := [p for p in programs[suite] if not names or p.stem in names]:
            chosen = install_tools(chosen, args.kiln) if suite == "tools" else chosen
            succeeded &= run_suite(suite, chosen, args)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
