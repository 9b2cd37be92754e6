//===- RuntimeTests.cpp - What programs cannot see of the runtime ---------===//

#include "runtime/core/vm/Tiering.h"
#include "tests/runtime/RuntimeTest.h"

namespace kiln {
namespace {

using HeapTest = RuntimeTest;

TEST_F(HeapTest, FreesUnreachableCells) {
  // The runtime keeps the list, so it must outlive this test.
  auto *watched = new WeakCellList;
  rt.heap.addWeakList(watched);
  RootedVector<Object *> kept(rt);
  for (int i = 0; i < 1000; ++i) {
    Object *object = Object::create(rt);
    watched->add(object);
    if (i % 10 == 0)
      kept.push_back(object);
  }
  rt.heap.collect(CollectionKind::Young);
  // A stale word on the stack may keep a few more.
  EXPECT_GE(watched->cells.size(), 100U);
  EXPECT_LT(watched->cells.size(), 110U);

  kept.clear();
  rt.heap.collect(CollectionKind::Young);
  EXPECT_GE(watched->cells.size(), 100U);
  rt.heap.collect(CollectionKind::Full);
  EXPECT_LT(watched->cells.size(), 10U);
}

TEST_F(HeapTest, StaysSmallWhileGarbageIsMade) {
  evaluate("for (let i = 0; i < 200000; i++) ({ ['key' + i]: [i], __proto__: { i } });");
  rt.heap.collect(CollectionKind::Full);
  EXPECT_GT(rt.heap.stats.allocatedBytes, 20U << 20);
  EXPECT_LT(rt.heap.stats.liveBytes, 1U << 20);
}

struct SmallHeapDeathTest : RuntimeTest {
  SmallHeapDeathTest() : RuntimeTest({.maxHeapMegabytes = 16}) {}
};

TEST_F(SmallHeapDeathTest, SaysWhenItIsFull) {
  EXPECT_EXIT(evaluate("for (let list; ; ) list = [list];"), testing::ExitedWithCode(134),
              "out of memory");
}

TEST_F(SmallHeapDeathTest, RefusesABufferThatCannotFit) {
  EXPECT_TRUE(
      evaluate("try { new ArrayBuffer(1e8) } catch (e) { e instanceof RangeError }").isTrue());
}

using ProgramDeathTest = RuntimeTest;

TEST_F(ProgramDeathTest, ReportsAnUncaughtError) {
  Unit &unit = compileScript("function f() {\n  null.x;\n}\nf();");
  EXPECT_EXIT(std::exit(runProgram(rt, unit)), testing::ExitedWithCode(1),
              "TypeError: Cannot read properties of null \\(reading 'x'\\)\n"
              "    at f \\(test.js:2:8\\)\n    at test.js:4:1");
}

using ShapeTest = RuntimeTest;

TEST_F(ShapeTest, ObjectsReachSeededLayouts) {
  PropertyKey x = PropertyKey::fromName(atomizeStatic(rt, "x"));
  LayoutIndex seeded = rt.shapes.seedLayout(emptyObjectLayout(1), x);
  EXPECT_EQ(seeded, kFirstSeededLayout);
  rt.heap.collect(CollectionKind::Full);
  EXPECT_EQ(evaluate("({ x: 1 })").asObject()->layoutIndex(), seeded);
}

TEST_F(ShapeTest, ClassesFromOneFactoryShareALayout) {
  evaluate("var make = () => new (class { constructor() { this.x = this.y = 0; } })();");
  Object *first = evaluate("make()").asObject();
  Object *second = evaluate("make()").asObject();
  EXPECT_EQ(first->layoutIndex(), second->layoutIndex());
  EXPECT_NE(first->shapeIndex(), second->shapeIndex());
  EXPECT_EQ(first->storage, nullptr);
}

TEST_F(ShapeTest, ArraysTakeTheNarrowestKind) {
  auto kindOf = [&](std::string_view source) { return evaluate(source).asCell()->kind(); };
  EXPECT_EQ(kindOf("var half = 0.5; [half + half]"), CellKind::ArrayInt32);
  EXPECT_EQ(kindOf("[1, 0.5]"), CellKind::ArrayDouble);
  EXPECT_EQ(kindOf("[1, , 'x']"), CellKind::ArrayAnyHoley);
  EXPECT_EQ(kindOf("new Array(1e7)"), CellKind::ArrayInt32Holey);
  EXPECT_EQ(kindOf("var a = []; a[1e6] = 0; a"), CellKind::ArraySlow);
  EXPECT_TRUE(isDenseArrayKind(kindOf("a = []; for (let i = 5000; i--; ) a[i] = i; a")));
}

using IterationTest = RuntimeTest;

TEST_F(IterationTest, BuiltinIteratorsStepWithoutResultObjects) {
  for (std::string iterator : {"[].keys()", "''[Symbol.iterator]()", "new Map().keys()",
                               "new Set().keys()", "(function* () {})()"})
    EXPECT_NE(evaluate(iterator + ".next").as<Function>()->code->step, nullptr) << iterator;
}

struct WatchTest : RuntimeTest, Tiering {
  WatchTest() { rt.tiering = this; }

  /// Whether running `source` breaks an assumption.
  bool fires(std::string_view source) {
    hasFired = false;
    evaluate(source);
    return hasFired;
  }

  void assumptionsBroken() override { hasFired = true; }
  void codeCreated(Code &) override {}
  regexp::MatcherSource &matchers() override { std::abort(); }
  std::optional<Result<Value>> enterLoop(Frame &, uint32_t) override { return {}; }
  bool describeFrame(const void *, const void *, std::vector<CodePosition> &) override {
    return false;
  }

  bool hasFired = false;
};

TEST_F(WatchTest, FiresOnceForAChangedLookup) {
  Object *prototype = evaluate("function F() {}; F.prototype").asObject();
  ASSERT_TRUE(watchLookup(rt, prototype, names::toString));
  EXPECT_FALSE(fires("F.prototype.other = 1"));
  EXPECT_FALSE(fires("Object.prototype.toString = Object.prototype.toString"));
  EXPECT_TRUE(fires("F.prototype.toString = null"));
  EXPECT_FALSE(fires("F.prototype.toString = 1"));
}

TEST_F(WatchTest, FiresThroughACachedStoreToAGlobal) {
  evaluate("var g = 0; function set(v) { g = v; } set(1); set(2);");
  ASSERT_TRUE(watchProperty(rt, rt.realm->globalObject(), key("g")));
  EXPECT_TRUE(fires("set(3)"));
}

TEST_F(WatchTest, ProtectorsBreakOneByOne) {
  EXPECT_FALSE(fires("Array.prototype.extra = 1; class A extends Array {}; new A(3).map(x => x)"));
  EXPECT_TRUE(fires("Object.getPrototypeOf([].values()).next = null"));
  EXPECT_FALSE(rt.protectors.arrayIteration);
  EXPECT_TRUE(rt.protectors.stringIteration);
  EXPECT_TRUE(rt.protectors.noIndexedPrototypes);
  EXPECT_TRUE(fires("Object.create([1])"));
  EXPECT_FALSE(rt.protectors.noIndexedPrototypes);
}

TEST(RuntimeOptionsTest, AcceptsKnownOptionsOnly) {
  RuntimeOptions options;
  EXPECT_EQ(options.parse("  --stats --max-heap=64 "), std::nullopt);
  EXPECT_TRUE(options.stats);
  EXPECT_EQ(options.maxHeapMegabytes, 64U);
  EXPECT_TRUE(options.parse("--stat").value_or("").starts_with("unknown option '--stat'"));
  for (const char *size : {"--max-heap=", "--max-heap=0", "--max-heap=1G", "--max-heap=-1"})
    EXPECT_NE(options.parse(size), std::nullopt) << size;
}

} // namespace
} // namespace kiln
