//===- GoldenTest.cpp - Bytecode listings of small programs ---------------===//
//
// golden/NAME.js (CommonJS) or NAME.mjs must compile to the listing NAME.txt. With
// KILN_UPDATE_GOLDEN=1 in the environment, the test rewrites the listings.
//
//===----------------------------------------------------------------------===//

#include "frontend/Compile.h"
#include "frontend/bytecode/Disassembler.h"
#include "frontend/bytecode/Verifier.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <sstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::string readFile(const fs::path &path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

TEST(Golden, ListingsMatch) {
  int count = 0;
  for (const fs::path &path : fs::directory_iterator(KILN_TESTS_DIR "/frontend/golden")) {
    if (path.extension() == ".txt")
      continue;
    SCOPED_TRACE(path);
    CompileResult result =
        compile(readFile(path), path.filename().string(),
                path.extension() == ".mjs" ? SourceKind::Module : SourceKind::CommonJs);
    ASSERT_TRUE(result.ok()) << formatDiagnostic(*result.error);
    EXPECT_EQ(verify(result.image()), "");
    fs::path listing = fs::path(path).replace_extension(".txt");
    if (std::getenv("KILN_UPDATE_GOLDEN"))
      std::ofstream(listing) << disassemble(result.image());
    EXPECT_EQ(disassemble(result.image()), readFile(listing));
    ++count;
  }
  EXPECT_GT(count, 0);
}

} // namespace
} // namespace kiln
