//===- GoldenIrTest.cpp - The optimized IR of small programs --------------===//
//
// Each golden/NAME.js has a function `subject`, whose IR is golden/NAME.ir. Its first
// lines say what the listing must and must not hold, so that regenerating the listings
// with KILN_UPDATE_GOLDEN=1 cannot hide a pass that has stopped working:
//
//   // removes PASS: TEXT    the listing lacks TEXT, but has it when PASS is left out
//   // keeps: TEXT           the listing has TEXT
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/Inference.h"
#include "codegen/aot/AotPlan.h"
#include "codegen/ir/Printer.h"
#include "codegen/lower/Lower.h"
#include "frontend/Compile.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::string contentsOf(const fs::path &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string listingOf(const std::string &source, const std::string &skippedPass) {
  CompileResult compiled = compile(source, "golden.js", SourceKind::CommonJs);
  EXPECT_TRUE(compiled.ok());
  ProgramImages images{Image(builtinsImage()), compiled.image()};
  Facts facts = infer(images, {}).facts;
  AotPlan plan(images, facts,
               {.pipeline = {skippedPass, /*verifies=*/true}, .nodeBudget = UINT64_MAX});
  std::string listing;
  for (const auto &graph : plan.optimizeAll()) {
    if (graph->name.starts_with("js.subject.typed"))
      listing += ir::print(*graph, &plan.tables);
    ir::lower(*graph, plan.tables);
    EXPECT_EQ(ir::verify(*graph, /*isLowered=*/true), "");
  }
  return listing;
}

std::vector<std::string> goldenNames() {
  std::vector<std::string> names;
  for (const fs::directory_entry &entry : fs::directory_iterator(KILN_TESTS_DIR "/codegen/golden"))
    if (entry.path().extension() == ".js")
      names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

class GoldenIr : public testing::TestWithParam<std::string> {};

TEST_P(GoldenIr, Matches) {
  fs::path base = fs::path(KILN_TESTS_DIR "/codegen/golden") / GetParam();
  std::string source = contentsOf(base.replace_extension(".js"));
  std::string listing = listingOf(source, "");
  ASSERT_NE(listing, "");
  if (std::getenv("KILN_UPDATE_GOLDEN") != nullptr)
    std::ofstream(base.replace_extension(".ir")) << listing;
  EXPECT_EQ(listing, contentsOf(base.replace_extension(".ir")));

  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line) && line.starts_with("// ");) {
    SCOPED_TRACE(line);
    size_t colon = line.find(": ");
    std::string text = line.substr(colon + 2);
    bool isKept = line.starts_with("// keeps");
    EXPECT_EQ(listing.find(text) != std::string::npos, isKept);
    if (!isKept) {
      size_t pass = line.rfind(' ', colon) + 1;
      EXPECT_NE(listingOf(source, line.substr(pass, colon - pass)).find(text), std::string::npos);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Programs, GoldenIr, testing::ValuesIn(goldenNames()),
                         [](const auto &test) { return test.param; });

} // namespace
} // namespace kiln
