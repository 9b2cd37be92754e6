"""Generates valid programs that run hot, and then change types, shapes and prototypes."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

PRELUDE = (Path(__file__).parent / "prelude.js").read_text()

INTEGERS = ["0", "1", "2", "3", "7", "-1", "-5", "31", "255", "1000"]
EDGES = ["2147483647", "-2147483648", "4294967295", "2 ** 53", "-0", "65536", "1e21"]
FRACTIONS = ["0.5", "-1.25", "3.75", "NaN", "Infinity", "1e-7"]
STRINGS = ['"a"', '"bc"', '""', '"12"', '"x"', '"é€"', '"0"']
ODDITIES = ["undefined", "null", "true", "false", "{ valueOf: counter }", "[2]"]
OBJECTS = [
    "shared", "plain", "new Base(1, 2)", "new Derived(3, 0.5)", "new Old(2)", "new Older(1, 2)",
    "{ x: 1, y: 2 }", "{ y: 3, x: 4 }", "Object.create(plain)", "Old",
]
LISTS = ["ints", "floats", "holey", "bytes", "words", "doubles"]
CLASSES = ["Base", "Derived", "Old", "Older"]
KEYS = ["x", "y", "z", "g"]
ARITHMETIC = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]
RELATIONS = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="]
FUNCTIONS = ["Math.floor", "Math.abs", "Math.round", "Math.sqrt", "Math.clz32", "Math.trunc",
             "Math.fround", "Number.isInteger", "isNaN", "Number", "helper"]
CHANGES = [
    "Base.prototype.m = function (v) { return v * 2; }",
    "Derived.prototype.n = function () { return this.z; }",
    "Old.prototype.x = 'changed'",
    "Old.limit = 4.5",
    "Old.prototype = { m() { return 9; }, x: 0 }",
    "delete Base.prototype.g",
    "delete plain.x",
    "delete shared.x",
    "Object.defineProperty(Base.prototype, 'z', { get: counter, set(v) { state = v; } })",
    "Object.defineProperty(Old.prototype, 'y', { value: 1, writable: false })",
    "Object.defineProperty(plain, 'y', { get() { helper = (v) => v - 1; return 2; } })",
    "Object.defineProperty(Base, Symbol.hasInstance, { value: (v) => v === plain })",
    "Object.setPrototypeOf(Derived.prototype, Old.prototype)",
    "Object.setPrototypeOf(shared, new Proxy(plain, {}))",
    "Object.freeze(shared)",
    "Object.freeze(ints)",
    "Object.preventExtensions(plain)",
    "Object.prototype.z = 11",
    "Array.prototype[1] = 'inherited'",
    "Array.prototype.push = function (v) { return this.length; }",
    "ints[2] = 0.5",
    "ints.length = 2",
    "floats[1] = 'text'",
    "buffer.resize(12)",
    "buffer.transfer()",
    "Math.floor = (v) => v",
    "helper = (v) => [v]",
    "late = 5",
    "state = 'text'",
]


@dataclass
class Part:
    """Some code. The program stays valid without any of its parts."""

    opening: str
    parts: list["Part"] = field(default_factory=list)
    closing: str = ""

    def text(self) -> str:
        lines = [self.opening, *(part.text() for part in self.parts), self.closing]
        return "\n".join(lines).strip()


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.callable_functions = 0
        self.names = 0

    def pick(self, choices: list[str]) -> str:
        return self.random.choice(choices)

    def choose(self, *makers: Callable[[], str]) -> str:
        return self.random.choice(makers)()

    # The parameters a and b are mostly numbers, o an object and l a list.

    def variable(self) -> str:
        return self.pick(["a", "b", "p", "q", "a", "b", "p", "q", "state"])

    def receiver(self) -> str:
        return self.pick(["o", "o", "o", "r", "r", "shared", "plain"])

    def listed(self) -> str:
        return self.pick(["l", "l", "l", *LISTS])

    def leaf(self) -> str:
        constants = self.random.choice([INTEGERS] * 6 + [EDGES, FRACTIONS, STRINGS])
        return self.choose(
            self.variable,
            self.variable,
            lambda: f"({self.pick(constants)})",
            lambda: f"{self.receiver()}.{self.pick(KEYS)}",
            lambda: self.pick(["l.length", "words.length", "Old.limit", "late", "counter()"]),
        )

    def value(self, depth: int = 3) -> str:
        if depth == 0 or self.random.random() < 0.15:
            return self.leaf()

        def inner() -> str:
            return self.value(depth - 1)

        def arithmetic() -> str:
            return f"({inner()} {self.pick(ARITHMETIC)} {inner()})"

        def call() -> str:
            if self.callable_functions == 0:
                return inner()
            callee = self.random.randrange(self.callable_functions)
            return f"f{callee}({inner()}, {inner()}, {self.receiver()}, {self.listed()})"

        def rare() -> str:
            return self.choose(
                lambda: f"String({inner()}).charCodeAt({self.index()})",
                lambda: f"`${{{inner()}}}`.length",
                lambda: f"(map.get({inner()}) ?? 0)",
                lambda: f"{self.receiver()}[{self.pick(STRINGS)}]",
                lambda: f"((...rest) => rest[{self.index()}])({inner()}, {inner()})",
                lambda: f"(function () {{ return arguments[a & 3]; }})({inner()}, {inner()})",
                lambda: f"[{inner()}, {inner()}].map((v) => v {self.pick(ARITHMETIC)} p)[1]",
                lambda: f"{self.receiver()}.m.call({self.receiver()}, {inner()})",
                lambda: f"({self.variable()} = cap({inner()}))",
            )

        return self.choose(
            arithmetic,
            arithmetic,
            arithmetic,
            call,
            rare,
            lambda: f"({self.pick(['-', '~', '+'])}{inner()})",
            lambda: f"({self.condition(depth - 1)} ? {inner()} : {inner()})",
            lambda: f"({inner()} {self.pick(['&&', '||', '??'])} {inner()})",
            lambda: f"{self.listed()}[{self.index()}]",
            lambda: f"{self.pick(FUNCTIONS)}({inner()})",
            lambda: f"Math.{self.pick(['min', 'max', 'imul'])}({inner()}, {inner()})",
            lambda: f"{self.receiver()}.{self.pick(['m', 'm', 'n'])}?.({inner()})",
            lambda: f"{self.new_object(depth - 1)}.{self.pick(KEYS)}",
        )

    def index(self) -> str:
        return self.choose(self.variable, lambda: f"{self.variable()} & 3", lambda: "1")

    def new_object(self, depth: int) -> str:
        first, second = f"cap({self.value(depth)})", f"cap({self.value(depth)})"
        return self.pick([f"({{ x: {first}, y: {second} }})"] + [
            f"new {name}({first}, {second})" for name in CLASSES
        ])

    def condition(self, depth: int) -> str:
        def relation() -> str:
            return f"({self.value(depth)} {self.pick(RELATIONS)} {self.value(depth)})"

        return self.choose(
            relation,
            relation,
            lambda: self.value(depth),
            lambda: f"(!{self.value(depth)})",
            lambda: f"({relation()} {self.pick(['&&', '||'])} {relation()})",
            lambda: f"({self.receiver()} instanceof {self.pick(CLASSES)})",
            lambda: f"(typeof {self.value(depth)} === '{self.pick(['number', 'string'])}')",
            lambda: f"({self.value(depth)} == null)",
        )

    def simple_statement(self) -> str:
        def assignment() -> str:
            return f"{self.variable()} = cap({self.value()});"

        return self.choose(
            assignment,
            assignment,
            lambda: f"{self.variable()} {self.pick(ARITHMETIC[1:])}= {self.value(2)};",
            lambda: f"{self.variable()}{self.pick(['++', '--'])};",
            lambda: f"{self.receiver()}.{self.pick(KEYS)} = cap({self.value(2)});",
            lambda: f"{self.listed()}[{self.variable()} & 7] = cap({self.value(2)}) + 1;",
            lambda: f"r = {self.new_object(1)};",
            lambda: f"log({self.value()});",
            lambda: f"if ({self.condition(1)}) return cap({self.value(2)});",
            lambda: self.choose(
                lambda: f"if (ints.length < 12) ints.push({self.variable()} | 0); else ints.pop();",
                lambda: f"[p, q] = {self.pick(['l', '[q, p]'])};",
                lambda: f"({{ x: p, y: q = 1 }} = {self.receiver()});",
                lambda: f"map.set({self.variable()} & 15, cap({self.value(1)}));",
                lambda: f"if ({self.condition(1)}) throw {self.variable()};",
                lambda: f"if (counter() === 700) try {{ {self.pick(CHANGES)} }} catch {{}}",
            ),
        )

    def statements(self, depth: int) -> list[Part]:
        return [self.statement(depth) for _ in range(self.random.randint(1, 2 + depth))]

    def statement(self, depth: int) -> Part:
        if depth == 0 or self.random.random() < 0.6:
            return Part(self.simple_statement())
        self.names += 1
        name = f"v{self.names}"
        other = self.simple_statement()
        opening, closing = self.random.choice([
            (f"if ({self.condition(2)}) {{", "}"),
            (f"if ({self.condition(2)}) {{", f"}} else {{ {other} }}"),
            (f"for (let {name} = 0; {name} < 3; {name}++) {{", f"p = cap(p + {name}); }}"),
            (f"for (const {name} of {self.listed()}) {{", f"if (!(q = {name})) break; }}"),
            (f"for (const {name} in {self.receiver()}) {{", f"log({name}); break; }}"),
            ("try {", f"}} catch ({name}) {{ {other} }}"),
            ("try {", "} finally { log(p); }"),
            (f"switch ({self.value(1)}) {{ case 0: case 1: {other} case 2:", "case 3: q++; }"),
            ("log((() => {", "})());"),
            ("for (q of (function* () { yield p;", "yield q; })()) log(q);"),
        ])
        return Part(opening, self.statements(depth - 1), closing)

    def function(self, index: int) -> Part:
        self.callable_functions = index
        strictness = self.pick(["", "", "'use strict';"])
        return Part(
            f"function f{index}(a, b, o, l) {{ {strictness} let p = 1, q = b, r = o;",
            self.statements(2),
            f"return cap({self.value(2)}); }}",
        )

    def phase(self, functions: int, kinds: list[list[str]]) -> Part:
        def pool(choices: list[str], most: int) -> str:
            return f"[{', '.join(self.random.sample(choices, self.random.randint(1, most)))}]"

        numbers = [value for kind in kinds for value in kind]
        pools = [pool(numbers, 5), pool(numbers, 3), pool(OBJECTS, 3), pool(LISTS, 2)]
        arguments = ", ".join(f"pools[{i}][i % pools[{i}].length]" for i in range(len(pools)))
        calls = [
            Part(f"try {{ log(f{index}({arguments})); }} catch (e) {{ log(e?.name ?? e); }}")
            for index in range(functions)
        ]
        return Part(
            f"try {{ const pools = [{', '.join(pools)}]; for (let i = 0; i < 60; i++) {{",
            calls,
            "} } catch {} console.log(hash);",
        )

    def program(self) -> Part:
        count = self.random.randint(1, 3)
        functions = [self.function(index) for index in range(count)]
        kinds = [INTEGERS]
        run = [self.phase(count, kinds)]
        for _ in range(3):
            for change in self.random.sample(CHANGES, self.random.randint(0, 2)):
                run.append(Part(f"try {{ {change}; }} catch {{}}"))
            kinds.append(self.random.choice([INTEGERS, EDGES, FRACTIONS, STRINGS, ODDITIES]))
            run.append(self.phase(count, kinds))
        return Part(PRELUDE, functions + run)
