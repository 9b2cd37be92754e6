#!/usr/bin/env python3
"""Runs generated programs in every tier, and shrinks any on which the tiers differ."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import Generator, Part

TIME_LIMIT = 60
REFERENCE = "interpreter"
# The lowest thresholds compile from few samples, and the higher ones from a fuller profile.
RUN_TIERS = {
    REFERENCE: "--no-jit",
    "baseline": "--stress-jit --jit-threshold=1000000",
    "jit": "--stress-jit",
    "later jit": "--stress-jit --jit-threshold=25 --stress-gc",
}


def output_of(command: list[str], options: str = "") -> str:
    environment = {**os.environ, "KILN_OPTIONS": options}
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, env=environment, timeout=TIME_LIMIT
        )
    except subprocess.TimeoutExpired:
        return "timed out"
    return f"{result.stdout}exit code {result.returncode}"


def run_in(tier: str, program: Part, args: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "program.js"
        source.write_text(program.text())
        if tier == "node":
            return output_of([args.node, str(source)])
        if tier in RUN_TIERS:
            return output_of([args.kiln, "run", str(source)], RUN_TIERS[tier])
        executable = f"{folder}/program"
        build = [args.kiln, "build", "--compile-all", "--verify-ir", str(source), "-o", executable]
        if (failure := output_of(build)) != "exit code 0":
            return f"the build gave {failure}"
        alone, mixed = output_of([executable], "--no-jit"), output_of([executable], "--stress-jit")
        return alone if alone == mixed else f"{alone}, but with the JIT {mixed}"


def shrink(program: Part, part: Part, tier: str, args: argparse.Namespace) -> None:
    for child in reversed(part.parts.copy()):
        before = part.parts
        part.parts = [other for other in before if other is not child]
        if run_in(tier, program, args) == run_in(REFERENCE, program, args):
            part.parts = before
            shrink(program, child, tier, args)


def check(seed: int, args: argparse.Namespace) -> bool:
    program = Generator(seed).program()
    tiers = [tier for tier in RUN_TIERS if tier != REFERENCE]
    tiers += ["aot"] if args.aot_every and seed % args.aot_every == 0 else []
    tiers += ["node"] if args.node else []
    expected = run_in(REFERENCE, program, args)
    if not expected.endswith("exit code 0"):
        print(f"seed {seed}: the program is not valid: {expected}", flush=True)
        return False
    differing = next((tier for tier in tiers if run_in(tier, program, args) != expected), None)
    if differing is None:
        return True
    shrink(program, program, differing, args)
    case = Path(args.cases) / f"seed-{seed}.js"
    case.write_text(program.text() + "\n")
    print(f"seed {seed}: {differing} differs from the {REFERENCE} on {case}", flush=True)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kiln", required=True)
    parser.add_argument("--node", help="a Node to compare with as well")
    parser.add_argument("--seed", type=int, default=1, help="the first one")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--aot-every", type=int, default=25, help="0 builds no executable")
    parser.add_argument("--cases", default=".", help="the folder for shrunk programs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    with ThreadPoolExecutor(args.jobs) as pool:
        seeds = range(args.seed, args.seed + args.count)
        passed = sum(pool.map(lambda seed: check(seed, args), seeds))
    print(f"{passed} passed, {args.count - passed} failed")
    return 0 if passed == args.count else 1


if __name__ == "__main__":
    sys.exit(main())
