//===- NumbersTest.cpp - Telling integers from doubles --------------------===//

#include "tests/analysis/Inferred.h"

namespace kiln::testing {
namespace {

TEST(Numbers, CountersAndLengthsAreInt32) {
  EXPECT_EQ(typeOf("count", "let count = 0; for (let i = 0; i < n; i++) count++;"), "Int32");
  EXPECT_EQ(typeOf("at", "let at = 0; while (coin()) at += 4;"), "Int32");
  EXPECT_EQ(typeOf("process.argv.length - 1"), "Int32");
}

TEST(Numbers, SumsMayLeaveInt32ButStayIntegers) {
  EXPECT_EQ(typeOf("sum", "let sum = 0; for (let i = 0; i < n; i++) sum += i;"), "Int32|WideInt");
  EXPECT_EQ(typeOf("n >>> 0"), "Int32");
  EXPECT_EQ(typeOf("Math.imul(n, n) >>> 0"), "Int32|WideInt");
}

TEST(Numbers, RepeatedProductsMayBeInexact) {
  Inferred program("function f(n) {\n let x = 1;\n while (n--) x *= 3;\n return x; }\nf(50);");
  EXPECT_EQ(program.signature("f"), "(Int32) -> Number");
  EXPECT_EQ(program.lines(Instability::Kind::IntegerOverflow), std::vector<uint32_t>{3});
}

TEST(Numbers, HugeStepsLeaveTheExactIntegers) {
  EXPECT_EQ(typeOf("state", "let state = 1; while (coin()) state += 0x6d2b79f5;"), "Number");
}

TEST(Numbers, ProductsThatMakeAnIndexAreExact) {
  Inferred program(R"(
    const n = process.argv.length, cells = new Uint8Array(n * n * n);
    function at(x, y, z) { return (z * n + y) * n + x; }
    for (let i = 0; i < n; i++) cells[at(i, i, i)] = 1;)");
  EXPECT_EQ(program.general("at").result.toString(), "Int32|WideInt");
}

TEST(Numbers, ADivisionThatOnlyMakesAnIndexIsExact) {
  Inferred program(R"(
    function strided(list, parts) {
      const stride = list.length / parts;
      for (let at = 0; at < list.length; at += stride) list[at] = 0;
    }
    function median(list) {
      const middle = list.length / 2;
      return list.length % 2 ? list[Math.floor(middle)] : list[middle];
    }
    strided([1, 2], 2); median([1]);)");
  EXPECT_EQ(program.site("strided", Opcode::Div).result.toString(), "Int32");
  EXPECT_EQ(program.site("median", Opcode::Div).result.toString(), "Number");
}

TEST(Numbers, ARemainderBoundsAnyProduct) {
  EXPECT_EQ(typeOf("s", "let s = 1; while (coin()) s = s * 16807 % 2147483647;"), "Int32");
  EXPECT_EQ(typeOf("s", "let s = 1; while (coin()) s = (s * 1103515245 + 1) % 2 ** 31;"), "Int32");
}

TEST(Numbers, NegativeZeroIsKept) {
  EXPECT_EQ(typeOf("(n % 7) * -3"), "Int32|NegativeZero");
  EXPECT_EQ(typeOf("(5 - n) % 7"), "Int32|NegativeZero");
  EXPECT_EQ(typeOf("Math.round(Math.random() - 0.5)"), "Int32|NegativeZero");
  EXPECT_EQ(typeOf("(n - 1 + n) % n"), "Int32");
}

TEST(Numbers, RoundingGivesIntegers) {
  EXPECT_EQ(typeOf("n / 2"), "Number");
  EXPECT_EQ(typeOf("Math.floor(Math.random() * n)"), "Int32");
  EXPECT_EQ(typeOf("Math.floor(Math.sqrt(n))"), "Int32");
  EXPECT_EQ(typeOf("Math.max(Math.abs(3 - n), 2)"), "Int32");
}

TEST(Numbers, OnlyTheCommandLineIsTakenForSizes) {
  EXPECT_EQ(typeOf("n"), "Int32");
  EXPECT_EQ(typeOf("Number(process.argv[2]) || 5"), "Int32");
  EXPECT_EQ(typeOf("Number('1.5 2'.split(' ')[0])"), "Number");
}

TEST(Numbers, TypedArraysGiveTheirElementType) {
  EXPECT_EQ(typeOf("new Uint8Array(n)[0] * 300"), "Int32");
  EXPECT_EQ(typeOf("new Uint32Array(n).subarray(1)[0]"), "Int32|WideInt");
  EXPECT_EQ(typeOf("Float32Array.from([1])[0]"), "Number");
  EXPECT_EQ(typeOf("new BigInt64Array(1)[0] + 1n"), "BigInt");
}

TEST(Numbers, RangesNeverRuleOutABranch) {
  EXPECT_TRUE(Inferred("function far() {} for (let i = 0; ; i++) if (i > 1e9) far();").runs("far"));
}

} // namespace
} // namespace kiln::testing
