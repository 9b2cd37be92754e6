#!/usr/bin/env python3
"""Runs the commands that the README and the docs show, and checks their links: commands.py KILN

Each page gets a fresh copy of project/ and of the examples. An `sh` block must succeed. In a
`console` block, each `$` line must also print the lines below it, where `...` stands for anything.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

KILN = Path(sys.argv.pop(1)).resolve()
ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These build or test kiln itself, change the machine, or need a program that CI lacks.
NOT_RUN = re.compile(r"\./dev |\b(sudo|cmake|ctest|perf|node) |node_modules|\btests/\S*\.(py|sh)\b"
                     r"|\bbuild[\w-]*/(?!bin/kiln )")


def blocks_of(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(unittest.TestCase):
    def shell(self, script: str, folder: Path) -> str:
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=folder, text=True, timeout=300,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env={**os.environ, "PATH": f"{KILN.parent}:{os.environ['PATH']}", "HOME": str(folder)})
        self.assertEqual(done.returncode, 0, script + done.stdout)
        return done.stdout

    def new_project(self) -> Path:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "project"
        shutil.copytree(ROOT / "tests/docs/project", folder)
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "tests").symlink_to(ROOT / "tests")
        (folder / "build").symlink_to(KILN.parents[1])
        self.shell("kiln build main.js", folder)
        return folder

    def test_commands(self) -> None:
        for page in PAGES:
            blocks = re.findall(r"^```(sh|console)\n(.*?)^```", page.read_text(), re.M | re.S)
            folder = self.new_project() if blocks else ROOT
            for language, block in blocks:
                with self.subTest(page=page.name, block=block):
                    if language == "sh" and not NOT_RUN.search(block):
                        self.shell(block, folder)
                    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
                        pattern = re.escape(shown).replace("\\.\\.\\.\\\n", "(.*\n)?")
                        self.assertRegex(self.shell(command, folder),
                                         "(?s)^" + pattern.replace(r"\.\.\.", ".*") + r"\Z")

    def test_the_scripts_that_are_not_run_exist(self) -> None:
        usage = self.shell("./dev help", ROOT)
        for page in PAGES:
            for block in blocks_of(page, "sh"):
                for command in re.findall(r"\./dev (\S+)", block):
                    self.assertIn(f"\n  {command} ", usage, page.name)
                for script in re.findall(r"\btests/\S*\.(?:py|sh)\b", block):
                    self.assertTrue((ROOT / script).exists(), f"{page.name}: {script}")

    def test_each_option_is_documented(self) -> None:
        for command, page in [("build", "commands"), ("run", "commands"), ("check", "check")]:
            text = (ROOT / f"docs/{page}.md").read_text()
            usage = self.shell(f"kiln {command} --help", ROOT)
            for short, long in re.findall(r"^  (?:(-[^h-]),)?(--[\w-]+)", usage, re.M):
                self.assertTrue(long in text or (short and f"`{short}" in text), long)

    def test_links(self) -> None:
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))


if __name__ == "__main__":
    unittest.main()
