#!/usr/bin/env python3
"""Compares warnings with a recorded run: precision.py KILN PROGRAM..."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def measure(kiln: str, program: str, profile: Path) -> None:
    subprocess.run([kiln, "run", program], check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, "KILN_OPTIONS": f"--profile-out={profile}"})
    report = json.loads(subprocess.check_output(
        [kiln, "check", program, "--node-modules", "--format=json", f"--profile={profile}"]))
    verdicts = Counter(finding["profile"]["verdict"] for finding in report["findings"])
    print(f"{Path(program).name}: {verdicts['confirmed']} of "
          f"{verdicts['confirmed'] + verdicts['unconfirmed']} warnings confirmed, "
          f"{verdicts['not-run']} more did not run; {report['profile']['foreseenSites']} of "
          f"{report['profile']['unstableSites']} unstable sites foreseen")
    for finding in report["findings"]:
        if finding["profile"]["verdict"] == "unconfirmed":
            print("  {file}:{line}:{column}: {message}".format(**finding))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:]:
            measure(sys.argv[1], name, Path(folder) / "run.profile")
