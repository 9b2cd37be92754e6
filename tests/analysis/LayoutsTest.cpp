//===- LayoutsTest.cpp - The layouts that accesses are predicted to meet --===//

#include "tests/analysis/Inferred.h"

namespace kiln::testing {
namespace {

/// The cases of `o.x`, where `o` is each of `objects`.
std::string casesOfX(const std::string &setUp, const std::string &objects) {
  Inferred program("function read(o) { return o.x; }\n" + setUp + "\nfor (const o of [" + objects +
                   "]) read(o);");
  return program.cases("read", Opcode::GetNamed);
}

TEST(Layouts, ConstructorsAddInOrder) {
  Inferred program("function P() { this.x = 1; this.y = 2; } new P();");
  EXPECT_EQ(program.cases("P", Opcode::SetNamed), "add {}");
  EXPECT_EQ(program.facts().instanceCapacities.begin()->second, 2U);
  EXPECT_EQ(program.site("<top level>", Opcode::Construct).allocations.size(), 1U);
}

TEST(Layouts, SuperCallsAndFieldsComeFirst) {
  EXPECT_EQ(casesOfX(R"(
    class A { a = 1; constructor() { this.x = Math.random() < 0.5 ? 1 : 2; } }
    class B extends A { #b = 2; constructor() { super(); this.c = 3; } }
    class C extends A {})",
                     "new B(), new C()"),
            "field {a, x, #b, c}; field {a, x}");
}

TEST(Layouts, ConstructorsAreFollowedThroughCallAndApply) {
  EXPECT_EQ(casesOfX(R"(
    function Base(x) { this.x = x; }
    const create = () => function () { this.initialize.apply(this, arguments); };
    const P = create(), Q = create();
    P.prototype = { initialize(x) { Base.call(this, x); this.y = 2; } };
    Q.prototype = { initialize() { this.z = 2; } };
    new Q();)",
                     "new P(1)"),
            "field {x, y}");
}

TEST(Layouts, ALiteralIsFollowedUntilItIsComplete) {
  EXPECT_EQ(casesOfX("function make() { const o = {}; o.x = 1; o.y = 2; return o; }", "make()"),
            "field {x, y}");
}

TEST(Layouts, ACapturedThisShowsItsUnfinishedLayoutOnlyToCallees) {
  const char *setUp = R"(
    function early(o) { return o.x; }
    class A { constructor() { this.x = 1; [1].forEach(() => early(this)); this.y = 2; } })";
  EXPECT_EQ(casesOfX(setUp, "new A()"), "field {x, y}");
  EXPECT_NE(Inferred(setUp + std::string("new A();")).cases("early", Opcode::GetNamed).find("{x}"),
            std::string::npos);
}

TEST(Layouts, DivergentAndLateStoresGiveEveryLayout) {
  const char *divergent = "function P(b) { this.x = 1; if (b) this.y = 2; }";
  EXPECT_EQ(casesOfX(divergent, "new P(Math.random())"), "field {x, y}; field {x}");
  const char *late = "function mark(o) { o.a = 1;\no.b = 2; }\nconst p = {x: 1}; mark(p);";
  EXPECT_EQ(casesOfX(late, "p"), "field {x, a, b}; field {x, a}; field {x}");
  EXPECT_EQ(Inferred(late).lines(Instability::Kind::LateProperty), (std::vector<uint32_t>{1, 2}));
}

TEST(Layouts, PrototypesGiveMethodsAndAccessors) {
  EXPECT_EQ(
      casesOfX("class A { x() {} } class B { get x() { return 1; } }", "new A(), new B(), {}"),
      "accessor {}; inherited {}; missing {}");
  Inferred program("function f(a) { a.push(1); } f([]);");
  EXPECT_EQ(program.cases("f", Opcode::GetNamed), "inherited Array");
  EXPECT_EQ(program.targets("f", Opcode::CallMethod), "Array.prototype.push");
}

TEST(Layouts, ASpreadAddsTheKeysOfItsSource) {
  EXPECT_EQ(casesOfX("let p = {y: 1, x: 2}; while (Math.random() < 0.5) p = {...p, x: 3, z: 4};",
                     "{a: 0, ...p}"),
            "field {a, y, x, z}; field {a, y, x}");
  EXPECT_EQ(casesOfX("const p = {...JSON.parse('{}'), x: 1};", "{...p}"), "");
}

TEST(Layouts, ALiteralMayBeFrozenAtOnce) {
  EXPECT_EQ(casesOfX("const p = Object.freeze({x: 1});", "p"), "field {x}");
}

TEST(Layouts, NothingIsPredictedWhenUnsure) {
  EXPECT_EQ(casesOfX("const p = {x: 1, y: 2}; delete p.y;", "p"), "");
  EXPECT_EQ(casesOfX("const p = {x: 1}; p[process.argv[2]] = 2;", "p"), "");
  EXPECT_EQ(casesOfX("const p = {x: 1}; Object.freeze(p);", "p"), "");
  EXPECT_EQ(casesOfX("const p = {x: 1}; require('m')(p);", "p"), "");
  EXPECT_EQ(casesOfX("const p = {x: 1}; Object.create(p);", "p"), "");
}

TEST(Layouts, AClassThatIsMadeAgainAndAgainHasNoOnePrototype) {
  EXPECT_EQ(
      casesOfX("const all = []; for (let i = 0; i < 9; i++) all.push(new (class { x() {} })());",
               "...all"),
      "");
}

TEST(Layouts, TooManyLayoutsAreReported) {
  std::string objects;
  for (char key = 'a'; key <= 'p'; ++key)
    objects += std::string("{x: 1, ") + key + ": 1}, ";
  Inferred program("for (const o of [" + objects + "])\no.x;");
  EXPECT_EQ(program.cases("<top level>", Opcode::GetNamed), "");
  EXPECT_EQ(program.lines(Instability::Kind::MegamorphicAccess), std::vector<uint32_t>{2});
}

TEST(BuiltinPaths, OnlyUntouchedBuiltinsHaveOne) {
  const char *use = "function f() { return Math.random; } f();";
  EXPECT_EQ(Inferred(use).site("f", Opcode::GetNamed).builtinPath, "Math.random");
  Inferred replaced(use + std::string("Math.random = () => 1;"));
  EXPECT_EQ(replaced.site("f", Opcode::GetGlobal).builtinPath, "Math");
  EXPECT_EQ(replaced.site("f", Opcode::GetNamed).builtinPath, "");
}

} // namespace
} // namespace kiln::testing
