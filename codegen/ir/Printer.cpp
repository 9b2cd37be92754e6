//===- Printer.cpp - The text form of a graph -----------------------------===//

#include "codegen/ir/Printer.h"

#include "codegen/ir/ProgramTables.h"
#include "runtime/core/value/NumberText.h"

#include <cmath>
#include <unordered_map>

namespace kiln::ir {
namespace {

constexpr const char *kRepNames[] = {"void", "bool", "word32", "int", "float", "tagged", "?", "?"};
constexpr const char *kWidthNames[] = {"i8",  "u8",  "i16",   "u16",   "i32",  "u32",
                                       "f32", "f64", "len32", "len64", "word", "value"};

std::string numberText(double number) {
  char text[kNumberTextRoom];
  return number == 0 && std::signbit(number) ? "-0" : std::string(text, writeNumber(text, number));
}

std::string constantText(const Node *node) {
  if (node->rep == Rep::Float)
    return numberText(node->floatValue()) + "f";
  if (node->rep == Rep::Bool)
    return node->imm != 0 ? "true" : "false";
  if (node->rep != Rep::Tagged)
    return std::to_string(node->imm);
  Value value = Value::fromBits(node->imm);
  if (value.isNumber())
    return "#" + numberText(value.asNumber());
  if (value.isBoolean())
    return value.asBoolean() ? "#true" : "#false";
  return node->types == types::All ? "#exception" : "#" + node->types.toString();
}

class Printer {
public:
  Printer(const Graph &graph, const ProgramTables *tables) : graph(graph), tables(tables) {}

  std::string run() {
    graph.forEachNode([&](const Node *node) {
      if (node->rep != Rep::Void || node->has(traits::Check) || node->is(Op::AssumeBinding))
        numbers.emplace(node, tables != nullptr ? numbers.size() : node->id);
    });
    out = "function " + graph.name + "\n";
    for (const Block *block : graph.blocks) {
      out += "b" + std::to_string(block->id) + ":" + blockList(" from", block->predecessors) + "\n";
      for (const Node *phi : block->phis)
        printNode(phi);
      for (const Node *node : block->nodes)
        printNode(node);
    }
    return out;
  }

private:
  static std::string blockList(const char *label, const std::vector<Block *> &blocks) {
    std::string text = blocks.empty() ? "" : label;
    for (const Block *block : blocks)
      text += " b" + std::to_string(block->id);
    return text;
  }

  std::string inputList(const Node *node) {
    std::string text;
    for (const Node *input : node->inputs)
      text += (text.empty() ? "" : ", ") + nameOf(input);
    return text;
  }

  std::string nameOf(const Node *node) {
    switch (node->op) {
    case Op::Constant:
      return constantText(node);
    case Op::Address:
      return "&" +
             (tables != nullptr ? tables->symbolName(CodeSymbol::decode(node->aux)) : "symbol") +
             (node->imm != 0 ? "+" + std::to_string(node->imm) : "");
    case Op::StaticValue:
      return "value" + std::to_string(node->imm);
    case Op::StaticHeader:
      return "header" + std::to_string(node->imm);
    case Op::VirtualObject:
    case Op::ExitValues:
      return "{" + inputList(node) + "}";
    case Op::FrameState:
      return (node->state != nullptr ? nameOf(node->state) : "") + "[@" +
             std::to_string(graph.frameShapes[node->aux].offset) +
             (node->inputs.empty() ? "" : " ") + inputList(node) + "]";
    default:
      auto found = numbers.find(node);
      return "v" + std::to_string(found != numbers.end() ? found->second : node->id);
    }
  }

  static std::string details(const Node *node) {
    switch (node->op) {
    case Op::Load:
    case Op::Store:
    case Op::StoreField:
    case Op::SetTypedElement:
      return std::string(".") + kWidthNames[node->aux] + "+" + std::to_string(node->imm);
    case Op::HasType:
      return "<" + node->testedTypes().toString() + ">";
    case Op::GetElement:
      return "<" + TypeSet(static_cast<ValueType>(node->aux)).toString() + ">";
    case Op::CallHelper:
      return std::string(".") + helperInfo(static_cast<Helper>(node->aux)).name;
    case Op::GenericOperator:
      return std::string(".") + opcodeInfo(static_cast<Opcode>(node->imm)).name;
    case Op::FloatUnary:
    case Op::CheckBinding:
    case Op::AssumeBinding:
    case Op::CheckConstructor:
    case Op::CheckHolder:
      return "." + std::to_string(node->aux);
    case Op::Parameter:
    case Op::BoxInt:
    case Op::UnboxInt:
    case Op::ExactInt:
    case Op::CheckRange:
    case Op::SetElement:
      return "." + std::to_string(node->imm);
    default:
      return "";
    }
  }

  void printNode(const Node *node) {
    out += "  ";
    if (numbers.contains(node))
      out += nameOf(node) + ":" + kRepNames[static_cast<size_t>(node->rep)] + " = ";
    out += opInfo(node->op).name + details(node);
    if (!node->inputs.empty())
      out += " " + inputList(node);
    if (node->has(traits::Terminator))
      out += blockList(" ->", node->block->successors);
    if (node->state != nullptr && !node->is(Op::Jump))
      out += std::string("  else \"") + describe(node->reason) + "\" " + nameOf(node->state);
    out += "\n";
  }

  const Graph &graph;
  const ProgramTables *tables;
  std::unordered_map<const Node *, size_t> numbers;
  std::string out;
};

} // namespace

std::string print(const Graph &graph, const ProgramTables *tables) {
  return Printer(graph, tables).run();
}

} // namespace kiln::ir
