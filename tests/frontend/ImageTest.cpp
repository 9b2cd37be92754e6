//===- ImageTest.cpp - What an image says, and its verifier ---------------===//

#include "frontend/Compile.h"
#include "frontend/bytecode/Verifier.h"
#include "frontend/bytecode/Walk.h"

#include <gtest/gtest.h>
#include <map>

namespace kiln {
namespace {

class ImageTest : public testing::Test {
protected:
  void load(std::string_view source) {
    result = compile(source, "test.js", SourceKind::CommonJs);
    ASSERT_TRUE(result.ok()) << formatDiagnostic(*result.error);
    image = result.image();
  }

  /// The columns of all instructions with this opcode.
  std::vector<uint32_t> columnsOf(Opcode opcode) const {
    std::vector<uint32_t> columns;
    for (const FunctionRecord &function : image.functions())
      forEachInstruction(image, function, [&](uint32_t offset, Instruction instruction) {
        if (instruction.opcode() == opcode)
          columns.push_back(image.lineColumn(image.sourceOffset(function, offset)).column);
      });
    return columns;
  }

  size_t checksIn(std::string_view source) {
    load(source);
    return columnsOf(Opcode::CheckInitialized).size();
  }

  /// The first T of the top level, to be damaged.
  template <typename T> T &first() {
    uint32_t offset = image.function(0).code.offset;
    while (!Instruction(result.buffer.data() + offset).is<T>())
      offset += Instruction(result.buffer.data() + offset).size();
    return *reinterpret_cast<T *>(result.buffer.data() + offset);
  }

  CompileResult result;
  Image image;
};

TEST_F(ImageTest, PositionsAreThoseOfV8) {
  load("abc.def(new G(h[0]) + i());");
  EXPECT_EQ(columnsOf(Opcode::GetNamed), std::vector<uint32_t>{5});
  EXPECT_EQ(columnsOf(Opcode::CallMethod), std::vector<uint32_t>{5});
  EXPECT_EQ(columnsOf(Opcode::Construct), std::vector<uint32_t>{9});
  EXPECT_EQ(columnsOf(Opcode::GetKeyed), std::vector<uint32_t>{16});
  EXPECT_EQ(columnsOf(Opcode::Add), std::vector<uint32_t>{21});
  EXPECT_EQ(columnsOf(Opcode::Call), std::vector<uint32_t>{23});
}

TEST_F(ImageTest, DeadZoneChecksRemainOnlyWhereNeeded) {
  EXPECT_EQ(checksIn("let a = g(); use(() => a);"), 0U);
  EXPECT_EQ(checksIn("use(() => a); let a = g();"), 1U);
  EXPECT_EQ(checksIn("function f() { return a; } let a = g(); f();"), 0U);
  EXPECT_EQ(checksIn("function f() { return a; } f(); let a = g();"), 1U);
  EXPECT_EQ(checksIn("function f() { return a; } function h() { f(); } h(); let a = g();"), 1U);
  EXPECT_EQ(checksIn("class A { m() { new B(); } } class B {} new A();"), 0U);
  EXPECT_EQ(checksIn("class A { static b = new B(); } class B {}"), 1U);
  EXPECT_EQ(checksIn("switch (g()) { case 0: let a = g(); use(a); case 1: use(a); }"), 1U);
}

TEST_F(ImageTest, VariablesAreConstantOnlyIfNoCodeSeesThemChange) {
  load("var early = () => late, late = g(), once = g(), twice = g(); twice = g(); early();"
       "function f() {} function h() {} h = g(); use(() => [once, twice, f, h]);"
       "var seen = typeof unset, unset = g(); use(() => unset);");
  std::map<std::string, VariableValue> values;
  for (const VariableRecord &variable : image.view(image.header().variables))
    values[image.utf8(variable.name)] = variable.value;
  using enum VariableValue;
  EXPECT_EQ(values, (decltype(values){{"late", Constant},
                                      {"once", Constant},
                                      {"twice", Mutable},
                                      {"f", Closure},
                                      {"h", Mutable},
                                      {"unset", Mutable}}));
}

TEST_F(ImageTest, ArgumentsAliasParametersOnlyIfThatCanShow) {
  load("use(function (a) { return a + arguments[1] + arguments.length; });");
  EXPECT_TRUE(columnsOf(Opcode::NewMappedArguments).empty());
  load("use(function (a) { arguments[0] = 1; return a; }, function (a) { a = 1; return arguments; "
       "});");
  EXPECT_EQ(columnsOf(Opcode::NewMappedArguments).size(), 2U);
}

TEST_F(ImageTest, VerifierFindsABadRegister) {
  load("g();");
  EXPECT_EQ(verify(image), "");
  first<insn::GetGlobal>().dst = 1000;
  EXPECT_EQ(verify(image), "f0 @0: an operand is out of range");
}

TEST_F(ImageTest, VerifierFindsAJumpIntoALoop) {
  load("if (module) while (exports) g();");
  first<insn::JumpIfFalse>().target = sizeof(insn::JumpIfFalse) + sizeof(insn::LoopHeader);
  EXPECT_EQ(verify(image), "f0 @0: a jump enters a loop past its header");
}

TEST_F(ImageTest, PlacesInALongSourceAreThoseCountedFromItsStart) {
  // Its length is odd, so the landmarks fall on each of its bytes in turn.
  constexpr std::string_view kPiece = "\r\n\u2028\uFEFF😀a";
  std::string source = "\uFEFF/*";
  while (source.size() < 70000)
    source += kPiece;
  load(source += "*/");
  for (uint32_t offset = 5 + kPiece.size() - 1; offset < source.size(); offset += kPiece.size()) {
    LineColumn place = image.lineColumn(offset);
    ASSERT_EQ(place.line, 3 + (offset - 5) / kPiece.size() * 2) << offset;
    ASSERT_EQ(place.column, 4U) << offset;
  }
}

} // namespace
} // namespace kiln
