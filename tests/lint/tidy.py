#!/usr/bin/env python3
"""Runs clang-tidy on every C++ source of a build, in parallel. Usage: tidy.py BUILD_DIR"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPTIONS = ["--quiet", f"--config-file={ROOT}/.clang-tidy", "--checks=-bugprone-suspicious-include"]


def is_unit(source: Path) -> bool:
    return source.parent.name == "Unity"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    commands = json.loads((build / "compile_commands.json").read_text())
    sources = {Path(command["file"]) for command in commands}
    # A folder's unit is generated, but all that it includes is checked.
    written = [s for s in sources if is_unit(s) or (s.suffix == ".cpp" and build not in s.parents)]
    # The largest go first, so that no core ends up waiting for one.
    written.sort(key=lambda source: (not is_unit(source), -source.stat().st_size))

    def is_clean(source: Path) -> bool:
        command = ["clang-tidy-22", *OPTIONS, "-p", str(build), str(source)]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(is_clean, written))
    print(f"clang-tidy: {clean} of {len(written)} units are clean")
    return 0 if clean == len(written) else 1


if __name__ == "__main__":
    sys.exit(main())
