//===- Disassembler.cpp - Bytecode as text --------------------------------===//

#include "frontend/bytecode/Disassembler.h"

#include "frontend/bytecode/Walk.h"

#include <charconv>

namespace kiln {
namespace {

using std::to_string;

constexpr const char *kIntrinsicNames[] = {
#define KILN_INTRINSIC(Name, Spelling, ...) "$" Spelling,
#include "frontend/bytecode/Intrinsics.def"
};

std::string quoted(Image image, uint32_t string) {
  if (string == kNone)
    return "none";
  if (image.string(string).isPrivateName)
    return "private(" + image.utf8(string) + ")";
  std::string out = "\"";
  for (char c : image.utf8(string)) {
    if (c == '"' || c == '\\')
      out += {'\\', c};
    else if (c == '\n')
      out += "\\n";
    else if (static_cast<uint8_t>(c) < ' ')
      out += {'\\', 'x', static_cast<char>('0' + c / 16), "0123456789abcdef"[c % 16]};
    else
      out += c;
  }
  return out + '"';
}

std::string functionName(Image image, uint32_t index) {
  std::string name = image.utf8(image.function(index).displayName);
  return "f" + to_string(index) + (name.empty() ? "" : ":" + name);
}

std::string listText(Image image, Instruction instruction, uint32_t list) {
  std::string out;
  size_t index = 0;
  for (uint32_t item : image.list(list)) {
    bool isString = instruction.is<insn::NewObject>() || instruction.is<insn::GetTemplate>() ||
                    (instruction.is<insn::DeclareGlobals>() && index % 2 == 0);
    out += index++ == 0 ? "" : ", ";
    out += instruction.is<insn::Switch>() ? "@" : "";
    out += isString ? quoted(image, item) : to_string(item);
  }
  return "[" + out + "]";
}

std::string operandText(Image image, Instruction instruction, const OperandInfo &operand) {
  auto half = [&] { return instruction.read<uint16_t>(operand.byteOffset); };
  auto word = [&] { return instruction.read<uint32_t>(operand.byteOffset); };
  switch (operand.kind) {
  case OperandKind::Def:
  case OperandKind::Use:
  case OperandKind::UseDef:
    return "r" + to_string(half());
  case OperandKind::Range: {
    auto range = instruction.read<RegRange>(operand.byteOffset);
    if (range.count == 0)
      return "()";
    std::string last = range.count > 1 ? "..r" + to_string(range.first + range.count - 1) : "";
    return "(r" + to_string(range.first) + last + ")";
  }
  case OperandKind::Small:
    if (instruction.is<insn::CallIntrinsic>())
      return kIntrinsicNames[half()];
    return operand.name + ("=" + to_string(half()));
  case OperandKind::Int:
    return to_string(static_cast<int32_t>(word()));
  case OperandKind::Number: {
    char text[32];
    return {text,
            std::to_chars(text, std::end(text), instruction.read<double>(operand.byteOffset)).ptr};
  }
  case OperandKind::String:
    return quoted(image, word());
  case OperandKind::Function:
    return functionName(image, word());
  case OperandKind::Variable:
    return "v" + to_string(word()) + ":" + image.utf8(image.variable(word()).name);
  case OperandKind::Scope:
    return "s" + to_string(word());
  case OperandKind::Index:
  case OperandKind::Cache:
    return operand.name + ("=" + to_string(word()));
  case OperandKind::Offset:
    return operand.name + ("=@" + to_string(word()));
  case OperandKind::Target:
    return "@" + to_string(word());
  case OperandKind::List:
  case OperandKind::TargetList:
    return listText(image, instruction, word());
  }
  return {};
}

std::string scopeText(Image image, const std::string &title, ScopeRecord scope) {
  std::string out = title + "\n";
  for (uint32_t i = scope.firstVariable; i < scope.firstVariable + scope.slotCount; ++i) {
    const VariableRecord &variable = image.variable(i);
    out += "  v" + to_string(i) + ":" + image.utf8(variable.name);
    if (variable.value == VariableValue::Closure)
      out += " closure of " + functionName(image, variable.function);
    else if (variable.value == VariableValue::Constant)
      out += " constant";
    else
      out += variable.startsEmpty ? " mutable, starts empty" : " mutable";
    out += '\n';
  }
  return out + '\n';
}

std::string functionText(Image image, uint32_t index) {
  constexpr const char *kKinds[] = {"top level", "function",         "arrow",
                                    "method",    "base constructor", "derived constructor"};
  constexpr const char *kHandlers[] = {"catch", "finally", "iterator close"};
  constexpr size_t kOffsetWidth = 6;
  const FunctionRecord &function = image.function(index);
  std::string out = functionName(image, index) + " (" + (function.isStrict ? "strict " : "") +
                    (function.isAsync ? "async " : "") +
                    (function.isGenerator ? "generator " : "") +
                    kKinds[static_cast<size_t>(function.kind)] +
                    ") parameters=" + to_string(function.parameterCount) +
                    " registers=" + to_string(function.registerCount) +
                    " captures=" + to_string(function.captureCount) + "\n";
  forEachInstruction(image, function, [&](uint32_t offset, Instruction instruction) {
    std::string label = to_string(offset);
    out.append(kOffsetWidth - std::min(label.size(), kOffsetWidth), ' ');
    out += label + "  " + disassemble(image, instruction) + '\n';
  });
  for (const HandlerRecord &handler : image.view(function.handlers))
    out += "  @" + to_string(handler.start) + "..@" + to_string(handler.end) + " -> @" +
           to_string(handler.target) + " " + kHandlers[static_cast<size_t>(handler.kind)] + "\n";
  return out;
}

} // namespace

std::string disassemble(Image image, Instruction instruction) {
  std::string out = instruction.info().name;
  const char *separator = " ";
  for (const OperandInfo &operand : instruction.info().operands) {
    if (operand.name == nullptr)
      break;
    out += separator + operandText(image, instruction, operand);
    separator = ", ";
  }
  return out;
}

std::string disassemble(Image image) {
  std::string out;
  if (image.header().unitScope.slotCount != 0)
    out += scopeText(image, "unit", image.header().unitScope);
  for (uint32_t i = 0; i < image.header().scopes.count; ++i)
    out += scopeText(image, "s" + to_string(i), image.scope(i));
  for (uint32_t i = 0; i < image.functions().size(); ++i)
    out += (i == 0 ? "" : "\n") + functionText(image, i);
  return out;
}

} // namespace kiln
