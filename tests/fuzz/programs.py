"""Generates valid programs that run hot, and then change types, shapes and prototypes.

The text has marks around each part that the program can do without, for shrinking.
"""

import random
import re
from functools import cache
from pathlib import Path

from grammar import EXPRESSIONS, INTRINSIC_CHANGES, LEAVES, STATEMENTS, WORDS

STATEMENT_MARKS = "⟦⟧"
EXPRESSION_MARKS = "⟨⟩"
MARKS = f"[{STATEMENT_MARKS}{EXPRESSION_MARKS}]"
MAX_LOOP_DEPTH = 2
# For each parameter, the kinds of values that it may get once its function is hot.
ODD_NUMBERS = ["edge", "edge", "fraction", "text", "oddity", "effect"]
STRAYS = [ODD_NUMBERS, ODD_NUMBERS, ["instance", "stranger"], ["array", "arraylike"], ["small"]]

# By the name that each declares. One may use those before it.
PRELUDE = {
    match[1]: match[0]
    for match in re.finditer(r"^(?:const|let|var|class|function) (\w+).*\n(?: .*\n)*",
                             (Path(__file__).parent / "prelude.js").read_text(), re.MULTILINE)
}


def source_of(marked: str) -> str:
    """The program as it runs: without marks, and with what it needs of the prelude."""
    text = re.sub(MARKS, "", marked)
    names = set(re.findall(r"\w+", text))
    for name, declaration in reversed(PRELUDE.items()):
        if name in names:
            text = declaration + text
            names.update(re.findall(r"\w+", declaration))
    return text


@cache
def pieces_of(rule: str) -> list[str]:
    """Text and names in turn."""
    return re.split(r"\$([a-z]+)", rule)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.preferred: dict[int, list[str]] = {}
        self.functions = ""
        self.callable_functions = 0
        self.loop_depth = 0
        self.small_variables: list[str] = []
        self.labels: list[str] = []

    def pick(self, rules: list[str]) -> str:
        if id(rules) not in self.preferred:
            count = self.random.randint(2, 2 + len(rules) // 2)
            self.preferred[id(rules)] = self.random.choices(rules, k=count)
        return self.random.choice(self.preferred[id(rules)])

    def fill(self, rule: str, depth: int = 0) -> str:
        pieces = pieces_of(rule).copy()
        for position in range(1, len(pieces), 2):
            pieces[position] = self.expand(pieces[position], depth)
        return "".join(pieces)

    def expand(self, name: str, depth: int) -> str:
        if name in WORDS:
            return self.fill(self.pick(WORDS[name]))
        if name in EXPRESSIONS:
            is_leaf = depth <= 0 or self.random.random() < 0.2
            rules = (LEAVES if is_leaf else EXPRESSIONS)[name]
            return f"⟨{self.fill(self.pick(rules), depth - 1)}⟩"
        text: str = getattr(self, f"make_{name}")(depth)
        return text

    def make_simple(self, _: int) -> str:
        return f"⟦{self.fill(self.pick(STATEMENTS['simple']), self.random.randint(1, 3))}⟧"

    def make_block(self, depth: int, most: int = 3) -> str:
        table = STATEMENTS if depth > 0 else LEAVES
        return "".join(
            f"⟦\n{self.fill(self.random.choice(table['statement']), depth - 1)}⟧"
            for _ in range(self.random.randint(1, most))
        )

    def make_function(self, depth: int) -> str:
        labels, self.labels = self.labels, []
        block = self.make_block(depth)
        self.labels = labels
        return block

    def make_loop(self, depth: int) -> str:
        if self.loop_depth == MAX_LOOP_DEPTH:
            return self.make_simple(depth)
        rule = self.pick(STATEMENTS["loop"])
        # The label must be on the loop itself.
        return self.fill(re.sub(r"\b(for|do) ", f"loop{self.loop_depth}: \\1 ", rule, 1), depth)

    def make_v(self, _: int) -> str:
        return "ij"[self.loop_depth]

    def make_round(self, depth: int) -> str:
        self.labels.append(f"loop{self.loop_depth}")
        self.loop_depth += 1
        block = self.make_block(depth)
        self.loop_depth -= 1
        self.labels.pop()
        return block

    def make_body(self, depth: int) -> str:
        self.small_variables.append(self.make_v(depth))
        block = self.make_round(depth)
        self.small_variables.pop()
        return block

    def make_i(self, _: int) -> str:
        return self.random.choice(self.small_variables or ["(x & 3)"])

    def make_leave(self, depth: int) -> str:
        if self.labels and self.random.random() < 0.8:
            return f"{self.random.choice(['break', 'continue'])} {self.random.choice(self.labels)}"
        return self.fill("return $any", depth)

    def make_call(self, depth: int) -> str:
        if self.callable_functions == 0 or self.loop_depth == MAX_LOOP_DEPTH:
            return self.fill("$any", depth)
        callee = self.random.randrange(self.callable_functions)
        return self.fill(f"f{callee}($any, $any, $object, $list, s)", depth)

    def make_intrinsic(self, _: int) -> str:
        code = re.sub(MARKS, "", self.functions)
        noticed = [rules for text, rules in INTRINSIC_CHANGES.items() if re.search(text, code)]
        change = self.fill(self.random.choice(self.random.choice(noticed)))
        # Through Function, inference cannot see it coming.
        return self.random.choice([change, f"Function(`{change}`)()"])

    def function(self, index: int, is_last: bool) -> str:
        self.callable_functions = index
        opening = self.random.choice(["", "", "⟦'use strict';⟧"])
        opening += """
let p = 1, q = b, x = ⟨a | 0⟩, y = 2, f = 0.5, c = false, r = o, t = ⟨{ x, y }⟩, u = ⟨[1, 2]⟩;"""
        recursion = "if (x > 0 && x < 4 && ~~depth < 3) y = f0(x - 1, q, r, l, s, -~depth) | 0;"
        is_recursive = index == 0 and self.random.random() < 0.1
        body = self.make_block(2, 3) if is_last else self.make_block(1, 2)
        # What is not shown may stay unboxed, or never be allocated.
        shown = self.random.sample(["p", "q", "f", "c", "s", "t.x", "u[1]", "r.y"], 3)
        closing = f"⟦log({', '.join(f'⟨{value}⟩' for value in ['x', 'y', *shown])});⟧"
        return (f"⟦function f{index}(a, b, o, l, s{', depth' * is_recursive}) {{ {opening}"
                f"{f'⟦{recursion}⟧' * is_recursive}{body}\n{closing * is_last}"
                f"return {self.fill('$any', 2)}; }}\n⟧")

    def pool(self, kinds: list[str]) -> str:
        """The values that one parameter takes in turn."""
        count = self.random.randint(1, 3)
        return f"[{', '.join(self.fill(f'⟨${self.random.choice(kinds)}⟩') for _ in range(count))}]"

    def changes_to(self, text: str) -> str:
        """A few changes, mostly of something that the program names."""
        names = set(re.findall(r"\w{3,}", source_of(text))) - {"function", "return", "Object"}
        changes = [self.fill(self.random.choice(WORDS["mutation"])) for _ in range(6)]
        changes.sort(key=lambda change: len(set(re.findall(r"\w{3,}", change)) - names))
        if self.random.random() < 0.4:
            changes[0] = self.fill("$intrinsic")
        return "".join(f"⟦try {{ {change}; }} catch {{}}⟧"
                       for change in changes[:self.random.randint(0, 2)])

    def program(self) -> str:
        last = self.random.choice([0, 0, 1])
        self.functions = "".join(self.function(index, index == last) for index in range(last + 1))
        text = self.functions
        kinds = [self.random.choice([["small"], ["small"], ["small", "edge"], ["fraction"]]),
                 ["small"], ["instance"], ["array"], ["text"]]
        text += f"let {', '.join(f'v{i} = {self.pool(kind)}' for i, kind in enumerate(kinds))};\n"
        passed = [f"⟨v{index}[n % v{index}.length]⟩" for index in range(len(kinds))]
        if self.random.random() < 0.2:
            passed[0] = f"⟨n - {self.random.randrange(24)}⟩"

        # The first rounds get the code compiled. A long second phase has it compiled again.
        second = 20
        third = second + self.random.choice([6, 6, 24])
        text += f"for (let n = 0; n < {third + 8}; n++) {{\n"
        for start in (second, third):
            index = self.random.randrange(len(kinds))
            pool = self.pool([*kinds[index], *[self.random.choice(STRAYS[index])] * 2])
            text += (f"⟦if (n === {start}) {{ ⟦try {{ v{index} = {pool}; }} catch {{}}⟧ "
                     f"{self.changes_to(text)} }}\n⟧")
        text += f"try {{ log(f{last}({', '.join(passed)})); }}"
        text += " catch (e) { log(e?.name ?? e); }\n}\n"
        return text + ("Promise.resolve().then().then().then().then().then(report);\n"
                       if "async" in text else "report();\n")
