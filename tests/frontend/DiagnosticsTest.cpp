//===- DiagnosticsTest.cpp - Bad, deep and long input ---------------------===//

#include "frontend/Compile.h"

#include <gtest/gtest.h>

namespace kiln {
namespace {

/// "line:column message", or "ok".
std::string outcome(std::string_view source, SourceKind kind = SourceKind::Script) {
  CompileResult result = compile(source, "test.js", kind);
  if (result.ok())
    return "ok";
  return std::to_string(result.error->position.line) + ":" +
         std::to_string(result.error->position.column) + " " + result.error->message;
}

std::string repeat(std::string_view text, size_t count) {
  std::string out;
  for (size_t i = 0; i < count; ++i)
    out += text;
  return out;
}

TEST(Diagnostics, ShowTheLineAndACaret) {
  CompileResult result = compile("let a = 1;\nlet b = a +* 2;\n", "bad.js", SourceKind::CommonJs);
  ASSERT_FALSE(result.ok());
  EXPECT_EQ(formatDiagnostic(*result.error),
            "bad.js:2:12: SyntaxError: Unexpected token '*'\nlet b = a +* 2;\n           ^\n");
}

TEST(Diagnostics, EarlyErrors) {
  const std::pair<const char *, const char *> cases[] = {
      {"let x; { var x; }", "1:14 Identifier 'x' has already been declared"},
      {"const c;", "1:7 Missing initializer in const declaration"},
      {"({a = 1});", "1:5 Invalid shorthand property initializer"},
      {"1 = 2", "1:1 Invalid left-hand side in assignment"},
      {"a ?? b || c", "1:8 Unexpected token '||'"},
      {"x: { continue x; }",
       "1:6 Illegal continue statement: 'x' does not denote an iteration statement"},
      {"function f(a, a) { 'use strict' }",
       "1:15 Duplicate parameter name not allowed in this context"},
      {"class A { m() { this.#p } }",
       "1:22 Private field '#p' must be declared in an enclosing class"},
      {"class A extends B.#p { #p }",
       "1:19 Private field '#p' must be declared in an enclosing class"},
      {"class A { constructor() { super() } }", "1:27 'super' keyword unexpected here"},
      {"'\\07'; 'use strict'", "1:1 Octal escape sequences are not allowed in strict mode."},
      {"function f() { await g() }",
       "1:16 await is only valid in async functions and the top level bodies of modules"},
      {"x = /(?<a>.)(?<a>.)/",
       "1:5 Invalid regular expression: /(?<a>.)(?<a>.)/: Duplicate capture group name"},
      {"x = /a/gg", "1:5 Invalid regular expression flags"},
      {"f(1, 2", "1:6 missing ) after argument list"},
      {"'open", "1:1 Invalid or unexpected token"},
      {"/* open", "1:1 Invalid or unexpected token"},
      {"{", "1:2 Unexpected end of input"},
      {"import x from 'y'", "1:1 Cannot use import statement outside a module"},
  };
  for (auto [source, expected] : cases)
    EXPECT_EQ(outcome(source), expected) << source;
}

TEST(Diagnostics, DependOnTheKindOfSource) {
  EXPECT_EQ(outcome("return 1"), "1:1 Illegal return statement");
  EXPECT_EQ(outcome("return 1", SourceKind::CommonJs), "ok");
  EXPECT_EQ(outcome("export { x }", SourceKind::Module),
            "1:10 Export 'x' is not defined in module");
  EXPECT_EQ(outcome("function f() { $nothing(1) }", SourceKind::Builtins),
            "1:16 No intrinsic $nothing takes these arguments");
}

TEST(Diagnostics, CountLinesAndColumnsAsNodeDoes) {
  EXPECT_EQ(outcome("\xEF\xBB\xBF#!/bin/kiln\r\n'\xF0\x9F\x98\x80' )"), "2:6 Unexpected token ')'");
  EXPECT_EQ(outcome("a\xE2\x80\xA8 b c"), "2:4 Unexpected identifier 'c'");
  EXPECT_EQ(outcome("a = \xFF"), "1:5 The file is not UTF-8; save it as UTF-8");
  EXPECT_EQ(outcome(std::string_view("a\0b", 3)), "1:2 Invalid or unexpected token");
}

TEST(Diagnostics, EveryPrefixOfAProgramIsHandled) {
  std::string_view source =
      R"(import d, {a as b} from "m" with {t: "j"}; export default class extends d {
    static #p = `${b}`; static { l: for (const [x, {y = /[/]/u}] of z) break l; } get #q() {}
    async *m(...r) { try { await using u = yield* r?.[0]; } catch ({e}) { switch (e) { default: } } } })";
  EXPECT_EQ(outcome(source, SourceKind::Module), "ok");
  for (size_t length = source.find("extends"); length < source.size(); ++length)
    EXPECT_NE(outcome(source.substr(0, length), SourceKind::Module), "ok") << length;
}

TEST(Limits, DeepNestingIsAnError) {
  constexpr size_t kDepth = 200000;
  const std::pair<const char *, const char *> nestings[] = {{"(", ")"},
                                                            {"[", "]"},
                                                            {"{", "}"},
                                                            {"!", ""},
                                                            {"a=", ""},
                                                            {"new ", ""},
                                                            {"()=>", ""},
                                                            {"2**", ""},
                                                            {"`${", "}`"},
                                                            {"if(a)", ""},
                                                            {"function f(){", "}"},
                                                            {"x={a:", "}"},
                                                            {"a?1:", ""},
                                                            {"class a{static{", "}}"}};
  for (auto [open, close] : nestings) {
    CompileResult result =
        compile(repeat(open, kDepth) + "a" + repeat(close, kDepth), "deep.js", SourceKind::Script);
    ASSERT_FALSE(result.ok()) << open;
    EXPECT_EQ(result.error->kind, Diagnostic::Kind::Limit) << open;
  }
}

TEST(Limits, LongChainsCompile) {
  constexpr size_t kLength = 100000;
  for (const char *link : {"+a", "+'s'", ".b", ".b()", "[0]", "?.b", "&&a", "??a", ",a", "==null"})
    EXPECT_EQ(outcome("a" + repeat(link, kLength)), "ok") << link;
  EXPECT_EQ(outcome(repeat("if(a)b;else ", kLength) + "c"), "ok");
  EXPECT_EQ(outcome("f(" + repeat("a,", kLength) + ")"), "ok");
  EXPECT_EQ(outcome("x=[" + repeat("a,", kLength) + "]"), "ok");
  EXPECT_EQ(outcome("`" + repeat("${a}-", kLength) + "`"), "ok");
}

TEST(Limits, MoreVariablesThanRegisters) {
  std::string source = "function f() {";
  for (int i = 0; i < 70000; ++i)
    source += "let v" + std::to_string(i) + " = g();";
  EXPECT_EQ(outcome(source + "}"), "ok");
}

TEST(FunctionConstructor, PartsMustStandAlone) {
  EXPECT_TRUE(compileFunction("function", "a, b // c", "return a // d", "f").ok());
  EXPECT_FALSE(compileFunction("function", "/*", "*/) {", "f").ok());
  EXPECT_FALSE(compileFunction("function", "", "}); (function () {", "f").ok());
}

} // namespace
} // namespace kiln
