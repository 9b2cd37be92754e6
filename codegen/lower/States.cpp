//===- States.cpp - Turns frame states into exit templates ----------------===//
//
// An exit takes its values unboxed, and the template says how to box them, so that the
// code on the fast path boxes nothing for an exit's sake.
//
//===----------------------------------------------------------------------===//

#include "codegen/lower/Lower.h"
#include "runtime/core/state/Code.h"

#include <unordered_map>

namespace kiln::ir {
namespace {

class TemplateWriter {
public:
  explicit TemplateWriter(const Graph &graph) : graph(graph) {}

  void writeFrames(const Node *innermost) {
    std::vector<const Node *> frames;
    for (const Node *state = innermost; state != nullptr; state = state->state)
      frames.insert(frames.begin(), state);
    words.push_back(frames.size());
    for (const Node *state : frames) {
      const FrameShape &shape = graph.frameShapes[state->aux];
      words.insert(words.end(), {shape.function.unit, shape.function.index, shape.offset,
                                 static_cast<uint32_t>(shape.slots.size())});
      for (size_t i = 0; i < shape.slots.size(); ++i) {
        words.push_back(shape.slots[i].encode());
        writeValue(state->input(i));
      }
    }
  }

  std::vector<uint32_t> words;
  std::vector<Node *> operands;

private:
  void write(ExitValue kind, uint32_t payload) {
    words.insert(words.end(), {static_cast<uint32_t>(kind), payload});
  }

  /// Operand 0 is the exit's cause.
  uint32_t operand(Node *value) {
    size_t position = std::ranges::find(operands, value) - operands.begin();
    if (position == operands.size())
      operands.push_back(value);
    return position + 1;
  }

  void writeInteger(Node *number, Node *isNegativeZero) {
    bool isExtension = number->is(Op::SignExtend) || number->is(Op::ZeroExtend);
    if (!isNegativeZero->isConstant(0)) {
      write(ExitValue::SignedInteger, operand(number));
      words.push_back(operand(isNegativeZero));
    } else if (isExtension && number->input(0)->rep == Rep::Word32) {
      write(number->is(Op::SignExtend) ? ExitValue::Int32 : ExitValue::Uint32,
            operand(number->input(0)));
    } else {
      write(ExitValue::Integer, operand(number));
    }
  }

  void writeObject(const Node *object) {
    auto earlier = std::ranges::find(objects, object->imm);
    if (earlier != objects.end()) {
      write(ExitValue::SameObject, earlier - objects.begin());
      return;
    }
    static constexpr ExitValue kKinds[] = {ExitValue::Cell, ExitValue::Array, ExitValue::Arguments,
                                           ExitValue::ArgumentsInMemory};
    // The runtime picks an array's header.
    size_t first = static_cast<VirtualKind>(object->aux) == VirtualKind::Array ? 1 : 0;
    write(kKinds[object->aux], object->inputs.size() - first);
    for (size_t i = first; i < object->inputs.size(); ++i)
      writeValue(object->input(i));
    objects.push_back(object->imm);
  }

  void writeValue(Node *value) {
    switch (value->op) {
    case Op::Constant:
      write(ExitValue::Constant, static_cast<uint32_t>(value->imm));
      words.push_back(static_cast<uint64_t>(value->imm) >> 32);
      return;
    case Op::StaticValue:
      return write(ExitValue::StaticValue, value->imm);
    case Op::StaticHeader:
      return write(ExitValue::StaticHeader, value->imm);
    case Op::Address:
      // As an operand it would need a register of its own, and a state may hold any number.
      assert(CodeSymbol::decode(value->aux).kind == CodeSymbol::Kind::Codes);
      write(ExitValue::Code, CodeSymbol::decode(value->aux).index);
      words.push_back(value->imm / sizeof(Code));
      return;
    case Op::VirtualObject:
      return writeObject(value);
    case Op::BoxInt:
      return writeInteger(value->input(0), value->input(1));
    case Op::BoxFloat:
      return write(ExitValue::Float, operand(value->input(0)));
    case Op::BoxBool:
      return write(ExitValue::Bool, operand(value->input(0)));
    case Op::CharString:
      return write(ExitValue::CharString, operand(value->input(0)));
    default:
      return write(ExitValue::Word, operand(value));
    }
  }

  const Graph &graph;
  /// The identities of the objects written so far.
  std::vector<int64_t> objects;
};

} // namespace

void lowerStates(Graph &graph, ProgramTables &tables) {
  std::unordered_map<const Node *, Node *> lowered;
  graph.forEachNode([&](Node *node) {
    if (node->state == nullptr)
      return;
    Node *&values = lowered[node->state];
    if (values == nullptr) {
      TemplateWriter writer(graph);
      writer.writeFrames(node->state);
      values = graph.newNode(Op::ExitValues, writer.operands, 0, tables.exitTemplate(writer.words));
    }
    node->state = values;
  });
}

} // namespace kiln::ir
