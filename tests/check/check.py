#!/usr/bin/env python3
"""Tests `kiln check`: check.py KILN SARIF_SCHEMA [CLASS...]"""

import html
import json
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

KILN = str(Path(sys.argv.pop(1)).resolve())
SCHEMA = Path(sys.argv.pop(1)).resolve()
ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/check/cases"
FAULT = 'let total = 0;\ntotal = "none";\nconsole.log(total);\n'


class Check(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
        return name

    def kiln(self, *words: str, code: int = 0, options: str = "") -> str:
        """Gives standard output, and keeps standard error."""
        done = subprocess.run([KILN, *words], cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "KILN_OPTIONS": options})
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        self.errors = done.stderr
        return done.stdout

    def report(self, *words: str, code: int = 0) -> Any:
        return json.loads(self.kiln("check", "--format=json", *words, code=code))

    def found(self, *words: str, code: int = 0) -> list[tuple[str, int, str]]:
        findings = self.report(*words, code=code)["findings"]
        return [(each["file"], each["line"], each["rule"]) for each in findings]

    def record(self, name: str) -> str:
        self.kiln("run", name, options="--profile-out=run.profile")
        return "--profile=run.profile"


class Rules(Check):
    def test_each_mark_is_found_and_nothing_else(self) -> None:
        expected = []
        for path in CASES.rglob("*.*js"):
            name, text = str(path.relative_to(CASES)), path.read_text()
            self.write(name, re.sub(r"//.*", "", text))
            for number, line in enumerate(text.splitlines(), 1):
                expected += [(name, number, rule) for rule in re.findall(r"expect: (\S+)", line)]
        found = self.found(".")
        self.assertEqual(set(found), set(expected))
        self.assertEqual(len(found), len(expected))

    def test_the_examples_of_the_docs(self) -> None:
        pages = list((ROOT / "docs/rules").glob("*.md"))
        table = (ROOT / "analysis/lint/report/Rules.def").read_text()
        self.assertEqual(len(pages), table.count("\nKILN_RULE("))
        for page in pages:
            self.assertEqual(self.kiln("check", "--explain", page.stem), page.read_text())
            examples = re.findall(r"```js\n(.*?)```", page.read_text(), re.S)
            for example, rules in zip(examples, [{page.stem}, set()], strict=True):
                name = self.write("example.js", example)
                words = [self.record(name)] if page.stem == "deopt" else []
                with self.subTest(page.stem):
                    self.assertEqual({rule for _, _, rule in self.found(name, *words)}, rules)

    def test_the_hottest_comes_first_with_its_path(self) -> None:
        self.write("a.js", FAULT + "const box = { size: 1 };\nbox.size = 'big';\n"
                   "for (let i = 0; i < 99; i++)\n  console.log(box.size * 2);\n")
        findings = self.report("a.js")["findings"]
        self.assertEqual([each["line"] for each in findings], [5, 2])
        self.assertEqual([step["line"] for step in findings[0]["path"]], [4, 7, 7])

    def test_the_inference_report(self) -> None:
        self.write("a.js", "class Point { constructor(x) { this.x = x; this.tag = 'p'; } }\n"
                   "function sum(n) { let s = 0.5; for (let i = 0; i < n; i++) s += i; return s }\n"
                   "function unused(a) {}\nconsole.log(sum(9), new Point(1).x, typeof unused);\n")
        report = self.report("a.js")
        functions = {each["name"]: each for each in report["functions"]}
        self.assertEqual(functions["sum"]["signature"], "(n: int32): number")
        self.assertEqual({each["name"]: each["type"] for each in functions["sum"]["variables"]},
                         {"s": "number", "i": "int32"})
        self.assertTrue(functions["sum"]["aheadOfTime"])
        self.assertFalse(functions["Point"]["aheadOfTime"])
        self.assertEqual(functions["unused"]["reason"], "no call of it was found")
        [point] = report["layouts"]
        self.assertEqual(point["layouts"], [["x", "tag"]])
        self.assertEqual([field["type"] for field in point["fields"]], ["int32", "string"])
        self.assertIn("sum(n: int32): number\n  compiled", self.kiln("check", "--types", "a.js"))


class Command(Check):
    def test_exit_codes(self) -> None:
        self.write("a.js", FAULT)
        self.kiln("check", "a.js", "--max-warnings", "1")
        self.kiln("check", "a.js", "--max-warnings", "0", code=1)
        self.kiln("check", code=2)
        for words in [["missing.js"], ["a.js", "--format=xml"], ["--explain=x"],
                      ["a.js", "-o", "a.js"], ["a.js", "-o", "no/folder"]]:
            self.kiln("check", *words, code=2)
        self.assertEqual((self.folder / "a.js").read_text(), FAULT)

    def test_settings(self) -> None:
        for name in ["a.js", "vendor/b.js", "src/deep/c.min.js"]:
            self.write(name, FAULT)
        self.write("toolchain.toml", '[check]\nignore = ["vendor", "**/*.min.js"]\n'
                   '[check.rules]\ntype-change = "error"\n')
        self.assertEqual(self.found(".", code=1), [("a.js", 2, "type-change")])
        self.write("toolchain.toml", '[check.rules]\ntype-change = "off"\n')
        self.assertEqual(self.found("."), [])
        self.write("toolchain.toml", '[check.rules]\ntype-chnage = "off"\n')
        self.kiln("check", ".", code=2)
        self.assertIn("toolchain.toml:2:1: unknown rule 'type-chnage'", self.errors)

    def test_comments_disable_a_line(self) -> None:
        for rules, count in [("", 0), (" array-like, type-change -- why", 0), (" array-like", 1)]:
            self.write("a.js", FAULT.replace("\n", f"\r\n// kiln-disable-next-line{rules}\r\n", 1))
            self.assertEqual(len(self.found("a.js")), count)

    def test_packages_are_hidden(self) -> None:
        self.write("node_modules/lib/index.js", FAULT)
        self.write("a.js", 'require("lib");')
        self.assertEqual(self.found("."), [])
        for words in [["a.js", "--node-modules"], ["node_modules/lib"]]:
            self.assertEqual(self.found(*words), [("node_modules/lib/index.js", 2, "type-change")])

    def test_errors_leave_the_rest_checked(self) -> None:
        self.write("a.mjs", 'import "./b.mjs"; import "./gone.mjs";' + FAULT)
        self.write("b.mjs", "\nlet = = 1;")
        self.write("c.ts", "let total: number | string = 0;\ntotal = 'x';\nconsole.log(total);")
        report = self.report(".", code=1)
        self.assertEqual(sorted((each["file"], each["line"]) for each in report["errors"]),
                         [("a.mjs", 1), ("b.mjs", 2)])
        self.assertEqual([each["file"] for each in report["findings"]], ["a.mjs", "c.ts"])

    def test_columns_and_terminal_text(self) -> None:
        name = self.write("é \x1b[2J.js", '\ufefflet x = 0;\r\n\t/*😀é\x1b*/ x = "s"; x;\r\n')
        [finding] = self.report(name)["findings"]
        self.assertEqual((finding["file"], finding["line"], finding["column"]), (name, 2, 13))
        text = self.kiln("check", name)
        self.assertNotIn("\x1b", text)
        self.assertIn("| \t" + " " * 11 + "^\n", text)

    def test_colour(self) -> None:
        self.write("a.js", FAULT)
        for setting, is_coloured in [("", True), ("1", False)]:
            ours, theirs = pty.openpty()
            subprocess.run([KILN, "check", "a.js"], cwd=self.folder, stdout=theirs, check=True,
                           env={**os.environ, "NO_COLOR": setting})
            self.assertEqual(b"\x1b[" in os.read(ours, 4096), is_coloured)

    def test_a_build_writes_the_same(self) -> None:
        self.write("a.js", FAULT)
        self.kiln("build", "a.js", "-o", "a", "--report", "a.json")
        self.assertEqual(json.loads((self.folder / "a.json").read_text()), self.report("a.js"))
        subprocess.run(["./a"], cwd=self.folder, check=True, stdout=subprocess.DEVNULL,
                       env={"KILN_OPTIONS": "--profile-out=run.profile"})
        [finding] = self.report("a.js", "--profile=run.profile")["findings"]
        self.assertEqual(finding["profile"]["verdict"], "confirmed")


class Profiles(Check):
    PROGRAM = """\
function cold(n) { let x = 0; for (let i = 0; i < n; i++) x = "s"; return x; }
function hot() { let y = 0; y = "s"; return y; }
function weigh(item) { return item.w; }
const items = JSON.parse(JSON.stringify([..."abcdef"].map((key) => ({ [key]: 1, w: 1 }))));
for (let i = 0; i < 300; i++) hot();
cold(3), items.forEach(weigh);
"""

    def setUp(self) -> None:
        super().setUp()
        self.option = self.record(self.write("a.js", self.PROGRAM))

    def test_a_profile_ranks_and_adds(self) -> None:
        self.assertEqual([line for _, line, _ in self.found("a.js")], [1, 2])
        findings = self.report("a.js", self.option)["findings"]
        self.assertEqual({each["line"]: (each["profile"]["verdict"], each["profile"]["runs"])
                          for each in findings},
                         {2: ("confirmed", 300), 3: ("observed", 6), 1: ("confirmed", 3)})
        self.assertEqual(findings[0]["line"], 2)

    def test_a_stale_function_is_ignored(self) -> None:
        self.write("a.js", "\n" + self.PROGRAM.replace("let y = 0", "let y = 1"))
        findings = self.report("a.js", self.option)["findings"]
        self.assertIn("a.js: the profile of `hot` is stale", self.errors)
        self.assertNotIn("cold", self.errors)
        self.assertEqual({each["line"]: each["profile"]["runs"] for each in findings},
                         {2: 3, 3: 0, 4: 6})

    def test_a_damaged_profile_is_refused(self) -> None:
        text = (self.folder / "run.profile").read_text()
        for damaged in ["", "[]", text[:200], text.replace(":300", ":301"),
                        text.replace('"version":1', '"version":99')]:
            self.kiln("check", "a.js", "--profile", self.write("bad.profile", damaged), code=2)
            self.assertIn("'bad.profile'", self.errors)

    def test_version_1_stays_readable(self) -> None:
        shutil.copy(ROOT / "tests/check/version-1.profile", self.folder / "run.profile")
        self.assertEqual([line for _, line, _ in self.found("a.js", self.option)], [2, 3, 1])


class Sarif(Check):
    def test_it_validates(self) -> None:
        shutil.copytree(CASES, self.folder / "some cases")
        self.write("broken.js", "let = = 1;")
        self.kiln("check", ".", "-o", "out.sarif", code=1)
        # Debian's own Python has Debian's validator.
        subprocess.run(["/usr/bin/python3", "-m", "jsonschema", "-i", "out.sarif", SCHEMA],
                       cwd=self.folder, check=True)
        [run] = json.loads((self.folder / "out.sarif").read_text())["runs"]
        self.assertEqual(len({result["ruleId"] for result in run["results"]}), 14)
        place = run["results"][0]["locations"][0]["physicalLocation"]
        self.assertRegex(place["artifactLocation"]["uri"], "^some%20cases/")


class Page(Check):
    PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const names = () => all("#functions tbody a").map((link) => link.textContent);
const seen = { images: all("img").length };
all("nav button")[1].click();
seen.tabs = all("section").map((section) => section.hidden);
all("#functions th")[0].click();
seen.ascending = names();
all("#functions th")[0].click();
seen.descending = names();
window.addEventListener("hashchange", () => {
  seen.cause = all(".current.cause")[0].textContent;
  seen.hover = all("#source .mixed").map((span) => [span.textContent, span.title])[0];
  seen.file = all("#files")[0].value;
  document.body.innerHTML = "<pre></pre>";
  all("pre")[0].textContent = JSON.stringify(seen);
});
all(".finding a")[0].click();
</script>"""

    def test_in_a_browser(self) -> None:
        line = 'function zed() { let n = 0; n = "😀</script><img src=x>"; return n; }'
        name = self.write("<img src=x>.js", f"// é😀\r\n{line}\r\nfunction abe() {{}}\nzed(), abe()")
        page = self.kiln("check", "--format=html", name)
        self.assertNotRegex(page, "https?:")
        self.write("page.html", page + self.PROBE)
        flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
            --disable-background-networking --disable-component-update --dump-dom
            --virtual-time-budget=2000""".split() + ["--no-sandbox"] * (os.geteuid() == 0)
        dom = subprocess.run(["chromium", *flags, f"--user-data-dir={self.folder}/browser",
                              (self.folder / "page.html").as_uri()],
                             capture_output=True, text=True, check=True, timeout=200).stdout
        self.assertEqual(json.loads(html.unescape(re.findall("<pre>(.*)</pre>", dom)[0])), {
            "images": 0, "tabs": [True, False, True], "file": name, "cause": line,
            "ascending": ["<top level>", "abe", "zed"], "descending": ["zed", "abe", "<top level>"],
            "hover": ["n", "int32 | string"]})


if __name__ == "__main__":
    unittest.main()
