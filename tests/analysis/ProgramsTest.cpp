//===- ProgramsTest.cpp - Inference on whole programs ---------------------===//

#include "tests/analysis/Inferred.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace kiln::testing {
namespace {

template <typename Visit> void forEachProgram(const char *folder, Visit &&visit) {
  namespace fs = std::filesystem;
  size_t count = 0;
  for (const fs::path &path : fs::recursive_directory_iterator(fs::path(KILN_TESTS_DIR) / folder)) {
    if (path.extension() != ".js")
      continue;
    SCOPED_TRACE(path.string());
    std::stringstream text;
    text << std::ifstream(path).rdbuf();
    visit(text.str());
    ++count;
  }
  EXPECT_GT(count, 0U);
}

/// Functions that each pass a new kind of object to the next two.
std::string callLadder(int length) {
  std::string source = "function f0(x) { return x; } function f1(x) { return x; }\n";
  for (int i = 2; i <= length; ++i) {
    auto name = [](int index) { return "f" + std::to_string(index); };
    source += "function " + name(i) + "(x) { return " + name(i - 1) + "({x}).x || " + name(i - 2) +
              "([x]); }\n";
  }
  return source + "f" + std::to_string(length) + "(1);";
}

TEST(Programs, TypeStableOnesHaveNoUnknownCallsOrValues) {
  for (const char *suite : {"bench/stable", "bench/varied"})
    forEachProgram(suite, [](const std::string &source) {
      Inferred program(source);
      EXPECT_EQ(program.lines(Instability::Kind::UnknownValue), std::vector<uint32_t>());
      EXPECT_EQ(program.dump().find("other-targets"), std::string::npos);
    });
}

TEST(Programs, EveryConstructIsAcceptedDeterministically) {
  forEachProgram("js", [](const std::string &source) {
    Inferred program(source);
    EXPECT_TRUE(program.runs("<top level>"));
    EXPECT_EQ(program.dump(), Inferred(source).dump());
  });
}

TEST(Programs, FactsAreConsistentWithinAndPastTheBudget) {
  forEachProgram("bench", [](const std::string &source) {
    for (uint64_t budget : {uint64_t{100}, InferenceOptions().workBudget}) {
      Inferred program(source, {.workBudget = budget});
      const Facts &facts = program.facts();
      for (const PredictedLayout &layout : facts.layouts)
        EXPECT_LE(layout.keys.size(), layout.inlineCapacity);
      for (const Variant &variant : facts.variants) {
        const Variant &general = facts.variants[facts.generalVariants.at(variant.function)];
        for (const auto &[offset, site] : variant.sites) {
          ASSERT_NE(general.siteAt(offset), nullptr);
          EXPECT_TRUE((site.result - general.siteAt(offset)->result).empty());
        }
      }
    }
  });
}

TEST(Programs, WorkGrowsLinearly) {
  InferenceOptions options{.workBudget = 1000};
  uint64_t small = Inferred(callLadder(500), options).work();
  EXPECT_LT(Inferred(callLadder(5000), options).work(), 15 * small);
}

} // namespace
} // namespace kiln::testing
