"""What every suite shares: running a command, and printing a table."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# The command that runs a program, by the name of its column.
Commands = dict[str, list[str]]
PEERS = ["node", "bun", "qjs"]


class Failure(Exception):
    """A program could not be built, or did not print what it should."""


@dataclass
class Settings:
    kiln: str
    runs: int
    timeout: float
    trains: bool


@dataclass
class Run:
    seconds: float
    output: bytes
    errors: bytes


@dataclass
class Speed:
    """Over the fastest peer."""

    suite: str
    name: str
    built: float
    trained: float | None = None


def run(command: list[str], settings: Settings, *, keeps_output: bool = True) -> Run:
    start = time.perf_counter()
    try:
        process = subprocess.run(
            command,
            stdout=subprocess.PIPE if keeps_output else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            timeout=settings.timeout,
            env=os.environ | {"NO_COLOR": "1"},
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{command[0]} took more than {settings.timeout:g} s") from error
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        message = process.stderr.decode(errors="replace").strip()[:300]
        raise Failure(f"{command[0]} exited with {process.returncode}: {message}")
    return Run(seconds, process.stdout, process.stderr)


def run_with_peak(command: list[str], settings: Settings) -> tuple[Run, float]:
    """Also gives the most megabytes that were resident."""
    # A child of this process would report at least Python's own memory.
    with tempfile.NamedTemporaryFile("r") as report:
        result = run(["time", "-f", "%M", "-o", report.name, *command], settings)
        return result, int(report.read()) / 1024


def build(program: Path, executable: Path, settings: Settings, *options: str) -> float:
    """Gives the seconds that it took."""
    command = [settings.kiln, "build", str(program), "-o", str(executable), *options]
    # A build that found its code in the cache would not show what a build takes.
    return run(["env", f"XDG_CACHE_HOME={executable}.cache", *command], settings).seconds


def speed_over_peers(times: dict[str, float], engine: str) -> float:
    """Not a number if no peer ran."""
    return min((times[p] for p in PEERS if p in times), default=float("nan")) / times[engine]


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<28}" + "".join(f"{cell:>11}" for cell in cells), flush=True)
