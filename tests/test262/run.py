#!/usr/bin/env python3
"""Runs test262. Fails on a test that is not in known-failures.txt, and on one there that passes."""

import argparse
import functools
import multiprocessing
import os
import random
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True

import suite  # noqa: E402
from execution import (  # noqa: E402
    Outcome,
    Settings,
    Verdict,
    is_in_scope,
    prepare_worker,
    run_test,
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev test262", description=__doc__)
    add = parser.add_argument
    add("filters", nargs="*", metavar="TEXT", help="run only the tests whose path has such a text")
    add("--suite", type=Path, required=True, help="test262's folder, or a .tar.xz of it")
    add("--kiln", type=Path, required=True, help="the kiln command to test")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="tests to run at once")
    add("--sample", type=int, metavar="COUNT", help="run so many of the tests in scope")
    add("--seed", type=int, default=1, help="chooses the sample")
    add("--build", action="store_true", help="run executables made by kiln build --compile-all")
    add("--train", action="store_true", help="the same, but train each on itself")
    add("--update", action="store_true", help="rewrite known-failures.txt from the results")
    return parser.parse_args()


def choose_sample(settings: Settings, names: list[str], count: int, seed: int) -> list[str]:
    shuffled = random.Random(seed).sample(names, len(names))
    chosen: list[str] = []
    while shuffled and len(chosen) < count:
        name = shuffled.pop()
        if is_in_scope(settings, suite.read_test(settings.root / "test" / name)):
            chosen.append(name)
    return sorted(chosen)


def run_all(settings: Settings, names: list[str], jobs: int) -> list[Outcome]:
    outcomes = []
    with multiprocessing.Pool(jobs, prepare_worker) as pool:
        for outcome in pool.imap(functools.partial(run_test, settings), names, chunksize=16):
            outcomes.append(outcome)
            if sys.stderr.isatty():
                end = "\r\033[K" if len(outcomes) == len(names) else "\r"
                print(f"{len(outcomes)} of {len(names)}", end=end, file=sys.stderr)
    return outcomes


def share(passed: int, total: int) -> str:
    return f"{passed} of {total} ({100 * passed / max(total, 1):.2f}%)"


def print_shares(outcomes: list[Outcome]) -> None:
    for folder in (*suite.FOLDERS, ""):
        verdicts = [outcome.verdict for outcome in outcomes if outcome.name.startswith(folder)]
        passed = verdicts.count(Verdict.PASSED)
        in_scope = len(verdicts) - verdicts.count(Verdict.OUT_OF_SCOPE)
        if verdicts:
            print(
                f"{folder or 'all':<10} in scope: {share(passed, in_scope):<26}"
                f" with the rest: {share(passed, len(verdicts))}"
            )


def report_surprises(outcomes: list[Outcome], known: dict[str, str]) -> bool:
    """Prints the results that `known` does not predict, and says whether there were any."""
    has_surprises = False
    for outcome in outcomes:
        has_failed = outcome.verdict is Verdict.FAILED
        if has_failed and outcome.name not in known:
            print(f"FAILS  {outcome.name}: {outcome.detail}")
        elif not has_failed and outcome.name in known:
            print(f"STALE  {outcome.name}: does not fail; remove it from known-failures.txt")
        has_surprises |= has_failed != (outcome.name in known)
    return has_surprises


def update_known_failures(outcomes: list[Outcome], known: dict[str, str]) -> None:
    for outcome in outcomes:
        if outcome.verdict is Verdict.FAILED:
            known.setdefault(outcome.name, suite.UNEXPLAINED)
        else:
            known.pop(outcome.name, None)
    suite.write_known_failures(known)


def run_suite(arguments: argparse.Namespace, scratch: Path) -> int:
    if not os.access(arguments.kiln, os.X_OK):
        raise suite.SuiteError(f"cannot run {arguments.kiln}")
    known = suite.read_known_failures()
    settings = Settings(
        kiln=arguments.kiln.resolve(),
        root=suite.find_root(arguments.suite, scratch),
        scratch=scratch,
        left_for_later=suite.read_left_for_later(),
        builds=arguments.build or arguments.train,
        trains=arguments.train,
    )
    names = suite.list_tests(settings.root, arguments.filters)
    if arguments.sample is not None:
        names = choose_sample(settings, names, arguments.sample, arguments.seed)
    if not names:
        raise suite.SuiteError("no test matches")

    start = time.monotonic()
    outcomes = run_all(settings, names, max(arguments.jobs, 1))
    has_surprises = report_surprises(outcomes, known)
    print_shares(outcomes)
    print(f"{time.monotonic() - start:.0f} s")
    if arguments.update:
        update_known_failures(outcomes, known)
    elif suite.UNEXPLAINED in known.values():
        raise suite.SuiteError(f"known-failures.txt has tests under '{suite.UNEXPLAINED}'")
    return 1 if has_surprises and not arguments.update else 0


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="kiln-test262-") as scratch:
            return run_suite(arguments, Path(scratch))
    except suite.SuiteError as error:
        print(f"test262: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
