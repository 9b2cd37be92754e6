//===- RuntimeTest.h - A fixture with a runtime of its own ----------------===//
#pragma once

#include "runtime/core/vm/Eval.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/program/Program.h"

#include <gtest/gtest.h>

namespace kiln {

class RuntimeTest : public testing::Test {
protected:
  explicit RuntimeTest(const RuntimeOptions &options = {}) { rt.initialize(options); }

  Unit &compileScript(std::string_view source) {
    return *must(compileUnit(rt, source, "test.js", SourceKind::Script));
  }
  Value evaluate(std::string_view source) {
    Result<Value> result = indirectEval(rt, String::fromUtf8(rt, source));
    EXPECT_FALSE(result.isException()) << describeValue(rt, rt.takeException());
    return result.isException() ? Value::undefined() : result.value();
  }
  PropertyKey key(std::string_view name) { return keyFromLatin1(rt, name); }

  /// A runtime is never torn down.
  Runtime &rt = *new Runtime{};
};

} // namespace kiln
