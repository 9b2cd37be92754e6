"""Reading test262: its files, their front matter, and the lists kept beside the runner."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LEFT_FOR_LATER = HERE / "left-for-later.txt"
KNOWN_FAILURES = HERE / "known-failures.txt"
FOLDERS = ("annexB", "built-ins", "language")
AGENT_FEATURE = "$262.agent"
UNEXPLAINED = "Not yet explained"


class SuiteError(Exception):
    """The suite or a list is not as it should be."""


@dataclass(frozen=True)
class Test:
    path: Path
    source: bytes
    flags: list[str]
    includes: list[str]
    features: list[str]
    # The name of the error that it must end with, if any.
    expected_error: str | None


def find_root(location: Path, scratch: Path) -> Path:
    """Gives the folder that holds harness/ and test/, unpacking an archive into `scratch`."""
    if location.is_file():
        if subprocess.run(["tar", "-xf", location, "-C", scratch], check=False).returncode != 0:
            raise SuiteError(f"cannot unpack {location}")
        location = scratch
    for root in (location, location / "test262"):
        if (root / "harness").is_dir() and (root / "test").is_dir():
            return root.resolve()
    raise SuiteError(f"{location} is not test262: it has no harness/ and test/ folders")


def list_tests(root: Path, filters: list[str]) -> list[str]:
    """The paths under test/ that contain one of `filters`; all of them if there is none."""
    names = (
        str(path.relative_to(root / "test"))
        for folder in FOLDERS
        for path in (root / "test" / folder).rglob("*.js")
        if "_FIXTURE" not in path.name
    )
    return sorted(name for name in names if not filters or any(part in name for part in filters))


def read_sequence(front_matter: str, key: str) -> list[str]:
    """Reads a YAML sequence of plain words, in flow or in block style."""
    match = re.search(rf"^\s*{key}:\s*(\[[^\]]*\]|(?:\s*- .*)+)", front_matter, re.MULTILINE)
    return re.findall(r"[^\s\[\],-][^\s\[\],]*", match[1]) if match else []


def read_test(path: Path) -> Test:
    source = path.read_bytes()
    text = source.partition(b"/*---")[2].partition(b"---*/")[0].decode().replace("\r", "\n")
    features = read_sequence(text, "features")
    if b"$262.agent." in source:
        features.append(AGENT_FEATURE)
    negative = re.search(r"^\s*negative:(?s:.*?)\btype: *(\w+)", text, re.MULTILINE)
    return Test(
        path=path,
        source=source,
        flags=read_sequence(text, "flags"),
        includes=read_sequence(text, "includes"),
        features=features,
        expected_error=negative[1] if negative else None,
    )


def read_left_for_later() -> frozenset[str]:
    lines = LEFT_FOR_LATER.read_text().splitlines()
    return frozenset(line for line in lines if line and not line.startswith("#"))


def read_known_failures() -> dict[str, str]:
    """Gives the cause of each test. A cause is a line that starts with '#', above its tests."""
    causes = {}
    cause = None
    for line in KNOWN_FAILURES.read_text().splitlines():
        if line.startswith("#"):
            cause = line.lstrip("# ")
        elif line and cause is None:
            raise SuiteError(f"{KNOWN_FAILURES}: {line} has no cause above it")
        elif line and cause:
            causes[line] = cause
    return causes


def write_known_failures(causes: dict[str, str]) -> None:
    sections = (
        f"# {cause}\n" + "".join(f"{name}\n" for name in sorted(causes) if causes[name] == cause)
        for cause in sorted(set(causes.values()))
    )
    KNOWN_FAILURES.write_text("\n".join(sections))
