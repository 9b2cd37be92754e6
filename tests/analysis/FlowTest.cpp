//===- FlowTest.cpp - Values through branches, calls and containers -------===//

#include "tests/analysis/Inferred.h"

namespace kiln::testing {
namespace {

using Strings = std::vector<std::string>;

TEST(Branches, TestsNarrowTheirOperands) {
  Inferred program(R"(
    function size(x) { return typeof x === "string" ? x.length : x === null ? 0 : x + 1; }
    for (const x of [1, "a", null]) size(x);)");
  EXPECT_EQ(program.signature("size"), "(Null|Int32|String) -> Int32");
}

TEST(Branches, InstanceOfPicksAClass) {
  Inferred program(R"(
    class A { a = 1; } class B { b = 2; }
    function pick(x) { return x instanceof A ? x.a : x.b; }
    for (const x of [new A(), new B()]) pick(x);)");
  EXPECT_EQ(program.signature("pick"), "(Object) -> Int32");
}

TEST(Branches, ATagPicksItsObjects) {
  Inferred program(R"(
    function named(x) { switch (x.type) { case "a": return x.a; default: return x.b; } }
    function numbered(x) { if (x.tag === 1) return x.a; return x.b; }
    for (const x of [{type: "a", tag: 1, a: 1}, {type: "b", tag: 2, b: 2}]) named(x), numbered(x);)");
  EXPECT_EQ(program.signature("named"), "(Object) -> Int32");
  EXPECT_EQ(program.signature("numbered"), "(Object) -> Int32");
}

TEST(Missing, ScannersReadPastTheEndUnlessTheyCheck) {
  Inferred program(R"(
    function scan(s) { let i = 0; while (s.charCodeAt(i) > 47 || s[i] === " ") i++; }
    function loop(s) { for (let i = 0; i < s.length; i++) if (s.charCodeAt(i) > 47 || s[i] === " "); }
    scan("12"); loop("12");)");
  EXPECT_EQ(program.site("scan", Opcode::CallMethod).result.toString(), "Number");
  EXPECT_EQ(program.site("scan", Opcode::GetKeyed).result.toString(), "Undefined|String");
  EXPECT_EQ(program.site("loop", Opcode::CallMethod).result.toString(), "Int32");
  EXPECT_EQ(program.site("loop", Opcode::GetKeyed).result.toString(), "String");
}

TEST(Calls, AMethodBoundInPlaceDoesNotEscape) {
  Inferred program(R"(
    class A { constructor() { this.f = this.f.bind(this); } f(x) { return x; } }
    new A().f(1);)");
  EXPECT_EQ(program.signature("f"), "(Int32) -> Int32");
}

TEST(Containers, AMixinCopiesEachPropertyToItsLike) {
  EXPECT_EQ(typeOf("extend({}, {a: 1, b: 'b'}).a",
                   "function extend(to, from) { for (var k in from) to[k] = from[k]; return to; }"),
            "Int32");
}

TEST(Branches, TypesRuleOutCode) {
  Inferred program("function never() {} function f(x) { if (x === undefined) never(); } f(1);");
  EXPECT_FALSE(program.runs("never"));
}

TEST(Missing, LoadsGiveUndefinedOnlyIfTheProgramExpectsIt) {
  Inferred program(R"(
    const list = [1, 2, 3], counts = new Map([["a", 1]]);
    function plain(i) { return list[i] + counts.get("a"); }
    function peek(i) { return list[i]; }
    function absent() {}
    for (let i = 0; i < 9; i++) { plain(i); if (peek(i) === undefined) absent(); })");
  EXPECT_EQ(program.site("plain", Opcode::GetKeyed).result.toString(), "Int32");
  EXPECT_EQ(program.signature("peek"), "(Int32) -> Undefined|Int32");
  EXPECT_TRUE(program.runs("absent"));
}

TEST(Missing, ACompoundAssignmentExpectsItsRow) {
  Inferred program("function f(rows, i) { rows[i][i] += 1; } f([[1], [2]], process.argv.length);");
  EXPECT_EQ(program.site("f", Opcode::GetKeyed).result.toString(), "Array");
}

TEST(Missing, AnUndeclaredGlobalThrows) {
  EXPECT_EQ(typeOf("coin() ? 1 : undeclared + 1"), "Int32");
  EXPECT_EQ(typeOf("typeof undeclared"), "String");
}

TEST(Missing, ANumberThatStartsAsNullIsUsedAsANumber) {
  Inferred program(R"(
    const o = {least: null};
    function f(x) { if (o.least === null || x < o.least) o.least = x; return [1][o.least]; }
    f(1);)");
  EXPECT_EQ(program.site("f", Opcode::Less).inputs[1].toString(), "Int32");
  EXPECT_EQ(program.site("f", Opcode::GetKeyed).inputs[1].toString(), "Int32");
}

TEST(Missing, TheFirstItemHasNoPredecessor) {
  Inferred program(R"(
    let last;
    function byVariable(x) { const isNew = x !== last; last = x; return isNew; }
    function byIndex(x, i, list) { return x !== list[i - 1]; }
    [1, 2].filter(byVariable).filter(byIndex);)");
  for (const char *function : {"byVariable", "byIndex"})
    EXPECT_EQ(program.site(function, Opcode::StrictEqual).inputs[1].toString(), "Undefined|Int32");
}

TEST(Coroutines, DelegationUsesTheInnerIterator) {
  Inferred program(R"(
    function* inner() { yield 1; return "done"; }
    function* outer() { yield* inner(); }
    function use(x) {}
    for (const x of outer()) use(x);)");
  EXPECT_NE(program.dump().find("calls [%GeneratorPrototype%.next"), std::string::npos);
  EXPECT_EQ(program.signature("use"), "(Int32) -> Undefined");
}

TEST(Missing, APropertyThatIsNowhereIsUndefined) {
  EXPECT_EQ(typeOf("({a: 1}).b"), "Undefined");
  EXPECT_EQ(typeOf("[...new Array(n)][0]"), "Undefined");
}

TEST(Missing, ALazyPropertyOpensBothPaths) {
  Inferred program(R"(
    function fill() { return 1; }
    class A { reset() { this.cache = {}; } get() { return this.cache ? 0 : fill(); } }
    const list = [new A(), new A()];
    list[0].reset();
    for (const a of list) a.get();)");
  EXPECT_TRUE(program.runs("fill"));
}

TEST(Missing, AVariableAssignedLaterKeepsItsType) {
  EXPECT_EQ(typeOf("a + b", "var a; let b; function set() { a = b = 1; } set();"), "Int32");
  EXPECT_EQ(typeOf("b", "let b;"), "Undefined");
}

TEST(Calls, AFunctionIsClonedByArgumentKinds) {
  Inferred program("function id(x) { return x; } id(1); id(2); id('a');");
  EXPECT_EQ(program.signatures("id"),
            (Strings{"(Int32) -> Int32", "(Int32|String) -> Int32|String", "(String) -> String"}));
}

TEST(Calls, EqualVariantsMerge) {
  Inferred program("function first(list) { return list[0]; } first([1]); first([2]); first([3]);");
  EXPECT_EQ(program.signatures("first"), Strings{"(Array) -> Int32"});
}

TEST(Calls, RecursionConverges) {
  Inferred program(R"(
    function wrap(x, n) { return n === 0 ? x : wrap([x], n - 1); }
    function even(n) { return n === 0 || odd(n - 1); }
    function odd(n) { return n !== 0 && even(n - 1); }
    wrap(1, 5); even(10);)");
  EXPECT_EQ(program.signature("wrap"), "(Int32|Array, Int32) -> Int32|Array");
  EXPECT_EQ(program.signature("even"), "(Int32) -> Boolean");
}

TEST(Calls, ClosuresKeepTheirOwnScopes) {
  EXPECT_EQ(typeOf("a()", "const box = (x) => () => x, a = box(1), b = box('b'); b();"), "Int32");
}

TEST(Calls, BuiltinsInJavaScriptAreClonedForEachSite) {
  const char *setUp = "const a = [1].map((x) => x + 1), b = [1].map(String);";
  EXPECT_EQ(typeOf("a[0]", setUp), "Int32");
  EXPECT_EQ(typeOf("b.reduce((x, y) => y)", setUp), "String");
  EXPECT_EQ(typeOf("[3, 1].sort((x, y) => x - y)[0]"), "Int32");
  EXPECT_EQ(typeOf("Array.from({length: n}, (_, i) => i)[0]"), "Int32");
}

TEST(Calls, EachMethodGetsItsOwnReceivers) {
  Inferred program(R"(
    class A { x = 1; f() { return this.x; } }
    class B { x = "b"; f() { return this.x.length; } }
    function run(o) { return o.f(); }
    [new A(), new B()].forEach(run);)");
  EXPECT_EQ(program.signature("run"), "(Object) -> Int32");
  EXPECT_EQ(program.targets("run", Opcode::CallMethod), "f, f");
}

TEST(Calls, ArgumentsPassThroughApplyBindAndSpread) {
  const char *setUp = "const second = (a, b) => b;";
  EXPECT_EQ(typeOf("second.call(null, 1, 'b')", setUp), "String");
  EXPECT_EQ(typeOf("(function () { return second.apply(this, arguments); })(1, 'b')", setUp),
            "String");
  EXPECT_EQ(typeOf("((...all) => second(0, ...all))(1)", setUp), "Int32");
  EXPECT_EQ(typeOf("((...all) => second(...all))(1, 'b')", setUp), "String");
  EXPECT_EQ(typeOf("second.bind(null, 'a')(2)", setUp), "Int32");
}

TEST(Calls, ConversionsAndAccessorsRunCode) {
  Inferred program("const o = { valueOf() { return 1; }, set x(v) {} }; o.x = o * 2;");
  EXPECT_TRUE(program.general("valueOf").hasUnknownCallers);
  EXPECT_TRUE(program.site("<top level>", Opcode::SetNamed).mayRunCode);
}

TEST(Containers, TuplesKeepATypeForEachIndex) {
  EXPECT_EQ(typeOf("b", "const [a, b] = coin() ? [1, 'x'] : [2, 'y'];"), "String");
  EXPECT_EQ(typeOf("pair[0]", "const pair = [1, 'x']; pair.reverse();"), "Int32|String");
}

TEST(Containers, CollectionsKeepKeysAndValuesApart) {
  const char *setUp = "const map = new Map().set('k', 1), set = new Set([0.5]);";
  EXPECT_EQ(typeOf("[...map][0][0]", setUp), "String");
  EXPECT_EQ(typeOf("[...map.values()][0]", setUp), "Int32");
  EXPECT_EQ(typeOf("[...set.keys()][0]", setUp), "Number");
  EXPECT_EQ(typeOf("Object.entries({a: 1})[0][1]"), "Int32");
}

TEST(Containers, InstancesOfOneClassStayApart) {
  EXPECT_EQ(typeOf("a.top()", R"(
    class Stack { items = []; push(x) { this.items.push(x); } top() { return this.items[0]; } }
    const a = new Stack(), b = new Stack();
    a.push(1); b.push("b"); b.top();)"),
            "Int32");
}

TEST(Containers, UnusualArraysAreNotTakenForPlainOnes) {
  EXPECT_EQ(typeOf("far", "const far = []; far[50000000] = 1;"), "Array|OtherObject");
  EXPECT_EQ(typeOf("/a/.exec('a')"), "Null|Array|OtherObject");
  EXPECT_EQ(typeOf("list", "const list = [1]; Object.freeze(list);"), "Array|OtherObject");
}

TEST(Coroutines, ValuesPassThroughYieldAndAwait) {
  EXPECT_EQ(typeOf("[...g()][0]", "function* g() { for (let i = 0; i < n; i++) yield i; }"),
            "Int32");
  Inferred program(R"(
    function use(x) {}
    async function make() { return "a"; }
    (async () => use(await make()))();)");
  EXPECT_EQ(program.signature("use"), "(String) -> Undefined");
}

TEST(Unknown, WhatEscapesMayBeCalledWithAnything) {
  Inferred program("function tick(x) { return 1; } require('timers').setTimeout(tick);");
  EXPECT_EQ(program.signature("tick"), "(Any) -> Int32");
  EXPECT_TRUE(program.general("tick").hasUnknownCallers);
}

TEST(Unknown, StoresThroughItReachEscapedObjectsOnly) {
  const char *setUp = "const a = {x: 1}, b = {x: 1}; require('m')(a).x = 's'; console.log(b);";
  EXPECT_EQ(typeOf("a.x", setUp), "Int32|String");
  EXPECT_EQ(typeOf("b.x", setUp), "Int32");
}

TEST(Unknown, ItMayBeAnArrayWhoseMethodsRun) {
  Inferred program("[1].map((x) => x); JSON.parse('[]').map((x) => x);");
  EXPECT_TRUE(program.site("arrayMap", Opcode::CallMethod).hasOtherTargets);
}

TEST(Unknown, ItStaysUsable) {
  EXPECT_EQ(typeOf("JSON.parse('1') & 7"), "Int32");
  EXPECT_EQ(typeOf("new Function('return 1')() & 7"), "Int32");
  EXPECT_EQ(typeOf("x", "var x = 1; eval('x = null');"), "Any");
  EXPECT_EQ(typeOf("x", "var x = 1; function unused() { eval('x = null'); }"), "Int32");
}

TEST(Instabilities, ATypeChangeIsBlamedOnItsStore) {
  Inferred program(
      "const o = {x: 1, y: null};\nfunction f() {\n o.y = 2;\n o.x = 'a';\n}\nf();\no.x + 1;");
  EXPECT_EQ(program.lines(Instability::Kind::TypeChange), std::vector<uint32_t>{4});
  EXPECT_EQ(program.lines(Instability::Kind::PolymorphicOperator), std::vector<uint32_t>{7});
}

} // namespace
} // namespace kiln::testing
