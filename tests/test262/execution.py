"""Running one test262 test, as the suite's INTERPRETING.md asks."""

import enum
import functools
import json
import os
import resource
import signal
from dataclasses import dataclass
from pathlib import Path

from suite import Test, read_test

KILN_OPTIONS = "--test262 --unhandled-rejections=none"
# Processor time is what is limited, so that a busy machine fails no test. The other ends a wait.
CPU_LIMIT_SECONDS = 60
WALL_LIMIT_SECONDS = 600
ASYNC_SUCCESS = "Test262:AsyncTestComplete"
ASYNC_FAILURE = "Test262:AsyncTestFailure"


class Verdict(enum.Enum):
    PASSED = enum.auto()
    FAILED = enum.auto()
    OUT_OF_SCOPE = enum.auto()


@dataclass(frozen=True)
class Outcome:
    name: str
    verdict: Verdict
    detail: str = ""


@dataclass(frozen=True)
class Settings:
    kiln: Path
    root: Path
    scratch: Path
    left_for_later: frozenset[str]
    # Whether tests become executables first.
    builds: bool
    trains: bool


@functools.cache
def harness_file(root: Path, name: str) -> bytes:
    return (root / "harness" / name).read_bytes() + b"\n"


@functools.cache
def worker_folder(scratch: Path, siblings: Path | None) -> Path:
    """A folder of this process's own, with links to the files in `siblings` for tests to import."""
    folder = scratch / f"{os.getpid()}-{hash(siblings):x}"
    folder.mkdir()
    for path in siblings.iterdir() if siblings else ():
        (folder / path.name).symlink_to(path)
    return folder


@functools.cache
def environment() -> dict[str, str]:
    options = f"{KILN_OPTIONS} {os.environ.get('KILN_OPTIONS', '')}"
    return {"KILN_OPTIONS": options, "TZ": os.environ.get("TZ", "UTC")}


def execute(*command: str | Path) -> tuple[int, str]:
    """Gives the exit code, or minus the signal, and all that was printed."""
    # subprocess would cost more than most tests do.
    reader, writer = os.pipe()
    actions = [(os.POSIX_SPAWN_DUP2, writer, 1), (os.POSIX_SPAWN_DUP2, writer, 2)]
    child = os.posix_spawn(command[0], command, environment(), file_actions=actions)
    os.close(writer)
    resource.prlimit(child, resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS))
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.alarm(WALL_LIMIT_SECONDS)
    with open(reader, "rb", buffering=0) as stream:
        output = stream.readall()
    signal.alarm(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), output.decode(errors="replace")


def script_for(test: Test, root: Path, is_strict: bool) -> bytes:
    names = ["assert.js", "sta.js"] + (["doneprintHandle.js"] if "async" in test.flags else [])
    names = [] if "raw" in test.flags else names + test.includes
    harness = b"".join(harness_file(root, name) for name in names)
    if "module" not in test.flags:
        return (b'"use strict";\n' if is_strict else b"") + harness + test.source
    # The harness must be global, and the module must keep its path, since some import themselves.
    path = json.dumps(str(test.path))
    rethrow = "(error) => queueMicrotask(() => { throw error; })"
    return harness + f"import({path}).catch({rethrow});\n".encode()


def run_script(settings: Settings, script: Path) -> tuple[int, str]:
    if not settings.builds:
        return execute(settings.kiln, "run", "--input-type=script", script)
    executable = script.with_suffix("")
    options = ["--compile-all", "--input-type=script"] + (["--train"] if settings.trains else [])
    status, output = execute(settings.kiln, "build", *options, script, "-o", executable)
    return execute(executable) if status == 0 else (status, output)


def find_fault(test: Test, status: int, output: str) -> str | None:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    messages = [line for line in lines if "Error: " in line or "message:" in line]
    summary = (messages or lines or ["no output"])[-1][:200]
    if status < 0:
        return f"ended by {signal.Signals(-status).name}: {summary}"
    if test.expected_error:
        is_expected = status == 1 and test.expected_error in output
        return None if is_expected else f"expected {test.expected_error}: {summary}"
    is_unfinished = "async" in test.flags and ASYNC_SUCCESS not in output
    return summary if status != 0 or is_unfinished or ASYNC_FAILURE in output else None


def modes_of(test: Test) -> list[str]:
    if "onlyStrict" in test.flags:
        return ["strict"]
    return ["sloppy"] if {"noStrict", "raw", "module"} & set(test.flags) else ["sloppy", "strict"]


def is_in_scope(settings: Settings, test: Test) -> bool:
    # The main thread may block in kiln, as in Node.
    return settings.left_for_later.isdisjoint(test.features) and "CanBlockIsFalse" not in test.flags


def run_test(settings: Settings, name: str) -> Outcome:
    test = read_test(settings.root / "test" / name)
    if not is_in_scope(settings, test):
        return Outcome(name, Verdict.OUT_OF_SCOPE)
    may_import = "dynamic-import" in test.features and "module" not in test.flags
    script = worker_folder(settings.scratch, test.path.parent if may_import else None) / "_test.js"
    for mode in modes_of(test):
        script.write_bytes(script_for(test, settings.root, mode == "strict"))
        fault = find_fault(test, *run_script(settings, script))
        if fault:
            return Outcome(name, Verdict.FAILED, f"{mode}: {fault}")
    return Outcome(name, Verdict.PASSED)


def prepare_worker() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
