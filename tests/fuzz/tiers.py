#!/usr/bin/env python3
"""Runs generated programs in every tier, and shrinks any on which the tiers differ."""

import argparse
import json
import os
import random
import resource
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from programs import Generator, source_of
from shrink import shrink

CPU_SECONDS = 20
SUCCESS = "exit code 0"
# The programs that one worker takes at a time, and that one Node runs.
BATCH_SIZE = 500


@dataclass(frozen=True)
class Tier:
    """One way to run a program."""

    name: str
    # KILN_OPTIONS. An executable is built once, and run with each of several.
    options: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.name, *self.arguments, *map(shlex.quote, self.options)])


INTERPRETER = Tier("run", ("--no-jit",))
BASELINE = Tier("run", ("--stress-jit --jit-threshold=1000000",))
NODE = Tier("node")


def is_built(seed: int, args: argparse.Namespace) -> bool:
    return bool(args.aot_every) and seed % args.aot_every == 0


def tiers_for(seed: int, args: argparse.Namespace) -> list[Tier]:
    """The seed also picks the options. Checking beliefs changes the code, so only some runs do."""
    dice = random.Random(-seed)

    def sometimes(share: float, option: str) -> list[str]:
        return [option] if dice.random() < share else []

    kind = sometimes(0.2, "--input-type=script")
    checks = sometimes(0.3, "--verify-types")
    # A low threshold compiles from few samples, and a higher one from a fuller profile.
    jit = ["--stress-jit", f"--jit-threshold={dice.choice([2, 6, 10, 10, 16, 16])}", *checks]
    jit += sometimes(0.1, "--verify-ir") + sometimes(0.1, "--stress-gc")
    jit += sometimes(0.05, "--stress-deopt")
    tiers = [BASELINE, Tier("run", (" ".join(jit),), tuple(kind))]
    if is_built(seed, args):
        build = ["--verify-ir", *kind, *checks, *sometimes(0.1, "--compile-all")]
        build += sometimes(0.5, f"--stress-facts={seed}")
        # A small program keeps the facts of inference, unless all of it is to be compiled.
        if sometimes(0.3, "--train"):
            build = list(dict.fromkeys([*build, "--train", "--compile-all"]))
        runs = ("--no-jit", "--no-jit --stress-deopt --stress-gc", " ".join(jit))
        tiers.append(Tier("build", runs, tuple(build)))
    return tiers + [NODE] * bool(args.node)


class Runner:
    """Gives each program a process of its own, or in Node a realm, so none affects the next."""

    def __init__(self, args: argparse.Namespace, folder: str) -> None:
        self.kiln = args.kiln
        self.file = Path(folder) / "program.js"
        self.environment = {"XDG_CACHE_HOME": folder}
        self.node = args.node and subprocess.Popen(
            [args.node, "--jitless", "--single-threaded", Path(__file__).parent / "node-runner.js"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
        )

    def execute(self, command: list[str | Path], options: str = "") -> str:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              env={**self.environment, "KILN_OPTIONS": options}) as process:
            # Unlike a time-out, this does not depend on how busy the machine is.
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
            output = process.communicate()[0].decode(errors="replace")
        return f"{output}exit code {process.returncode}"

    def outputs(self, tier: Tier, source: str) -> Iterable[str]:
        if tier is NODE:
            assert self.node.stdout
            print(json.dumps(source), file=self.node.stdin, flush=True)
            return [json.loads(self.node.stdout.readline()) + SUCCESS]
        self.file.write_text(source)
        command = [self.kiln, tier.name, *tier.arguments, self.file]
        if tier.name == "build":
            executable = self.file.with_suffix("")
            if not (output := self.execute([*command, "-o", executable])).endswith(SUCCESS):
                return [output]
            command = [executable]
        return (self.execute(command, options) for options in tier.options)

    def find_fault(self, source: str, tiers: list[Tier]) -> tuple[Tier, str] | None:
        """The first tier that differs from the interpreter, and what it gave."""
        [expected] = self.outputs(INTERPRETER, source)
        if not expected.endswith(SUCCESS):
            return INTERPRETER, expected
        return next(((tier, output) for tier in tiers for output in self.outputs(tier, source)
                     if output != expected), None)


def check(seed: int, runner: Runner, args: argparse.Namespace) -> bool:
    program = Generator(seed).program()
    fault = runner.find_fault(source_of(program), tiers_for(seed, args))
    if fault is None:
        return True
    tier, output = fault
    ending = output.rpartition("exit code")[2]

    def is_faulty(smaller: str) -> bool:
        found = runner.find_fault(source_of(smaller), [tier])
        return found is not None and found[0] is tier and found[1].endswith(f"exit code{ending}")

    if not args.no_shrink and tier is not INTERPRETER:
        program = shrink(program, is_faulty)
    case = Path(args.cases) / f"seed-{seed}.js"
    case.write_text(f"// {tier}\n{source_of(program)}")
    print(f"{case}: exit code{ending} and a wrong output from: {tier}", flush=True)
    return False


def count_failures(args: argparse.Namespace, seeds: range) -> int:
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(args, folder)
        failures = sum(not check(seed, runner, args) for seed in seeds)
        if runner.node:
            runner.node.communicate()
        return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kiln", required=True)
    parser.add_argument("--node", help="a Node (22 or later) to compare with as well")
    parser.add_argument("--seed", type=int, default=1, help="the first one")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--aot-every", type=int, default=25, help="0 builds no executable")
    parser.add_argument("--cases", default=".", help="the folder for programs that fail")
    parser.add_argument("--no-shrink", action="store_true")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    Path(args.cases).mkdir(parents=True, exist_ok=True)
    seeds = range(args.seed, args.seed + args.count)
    batches = [seeds[start:start + BATCH_SIZE] for start in range(0, len(seeds), BATCH_SIZE)]
    done = built = failures = 0
    with ProcessPoolExecutor(args.jobs) as pool:
        for batch, count in zip(batches, pool.map(partial(count_failures, args), batches)):
            done += len(batch)
            built += sum(is_built(seed, args) for seed in batch)
            failures += count
            print(f"{done} programs, {built} of them also built: {failures} failed", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
