#!/usr/bin/env python3
"""Checks what --cpu-prof writes in each tier: cpu-profile.py KILN"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

# Each part takes a fixed processor time, however fast the tier or busy the machine is.
PROGRAM = """\
function mix(x) {
  for (let i = 0; i < 50; i++) x = ((x << 5) + i) ^ (x >>> 7);
  return x;
}
function compute() {
  let x = 1;
  for (let i = 0; i < 500; i++) x = mix(x);
  return x;
}
const json = JSON.stringify(Array.from({ length: 3000 }, (_, i) => ({ i })));
const text = "word ".repeat(5000);
let sum = 0;
function parse() {
  return JSON.parse(json).length;
}
function search() {
  return text.search(/(\\w+) \\1"/);
}
let kept = null;
function keep() {
  for (let i = 0; i < 10000; i++) kept = { next: kept };
  if (++sum % 100 === 0) kept = null;
}
function now() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
for (const end = now() + 100; now() < end; ) sum += compute();
for (const end = now() + 100; now() < end; ) sum += parse();
for (const end = now() + 100; now() < end; ) sum += search();
sum = 0;
for (const end = now() + 100; now() < end; ) keep();
setTimeout(() => process.exit(sum === 0.5 ? 1 : 3), 50);
"""


def stacks_of(profile: dict[str, Any]) -> Counter[str]:
    """Checks the profile's form, and counts the samples of each stack of names."""
    nodes = {node["id"]: node for node in profile["nodes"]}
    callers = {child: node for node in nodes.values() for child in node["children"]}
    assert nodes[1]["callFrame"]["functionName"] == "(root)"
    assert sorted(callers) == sorted(nodes)[1:]
    assert len(profile["samples"]) == len(profile["timeDeltas"])
    assert 0 < sum(profile["timeDeltas"]) <= profile["endTime"] - profile["startTime"]
    hits = Counter(profile["samples"])
    stacks: Counter[str] = Counter()
    for node in nodes.values():
        assert node["hitCount"] == hits[node["id"]]
        names = [node["callFrame"]["functionName"]]
        caller = node
        while (caller := callers.get(caller["id"])) and caller["id"] != 1:
            names.insert(0, caller["callFrame"]["functionName"])
        stacks[" > ".join(names)] += node["hitCount"]
    return stacks


def check(command: list[str], options: str, folder: Path, has_native_patterns: bool) -> None:
    environment = {**os.environ, "KILN_OPTIONS": f"--cpu-prof {options}"}
    assert subprocess.run(command, cwd=folder, env=environment).returncode == 3
    (path,) = folder.glob("*.cpuprofile")
    assert re.fullmatch(r"CPU\.\d{8}\.\d{6}\.\d+\.0\.001\.cpuprofile", path.name)
    profile = json.loads(path.read_text())
    path.unlink()
    stacks = stacks_of(profile)
    print(command[-1], options, stacks.most_common(12))

    assert stacks[" > compute > mix"] > stacks[" > compute"] + stacks[""]
    assert stacks[" > parse > JSON.parse"] > stacks[" > parse"]
    assert stacks["(garbage collector)"] > 0
    assert stacks["(idle)"] > 0
    pattern = r'RegExp: /(\w+) \1"/'
    assert any(stack.endswith(pattern) for stack in +stacks) == has_native_patterns
    frames = [node["callFrame"] for node in profile["nodes"]]
    frame = next(each for each in frames if each["functionName"] == "compute")
    assert frame["lineNumber"] == 4 and frame["url"].endswith("main.js"), frame


def main() -> None:
    kiln = sys.argv[1]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.js").write_text(PROGRAM)
        subprocess.run([kiln, "build", "main.js"], cwd=folder, check=True)
        run = [kiln, "run", "main.js"]
        check(run, "--no-jit", folder, has_native_patterns=False)
        check(run, "--jit-threshold=1000000", folder, has_native_patterns=True)
        check(run, "", folder, has_native_patterns=True)
        check(["./main"], "--no-jit", folder, has_native_patterns=True)


if __name__ == "__main__":
    main()
