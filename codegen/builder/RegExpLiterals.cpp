//===- RegExpLiterals.cpp - Literals that only serve one match ------------===//
//
// In `/x/.test(s)` nothing can see the object, so the match is made from the pattern alone. The
// object is an allocation that only exits need.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/regexp/RegExp.h"

namespace kiln::ir {

/// The offset of the call of `test` or `exec` that is the first thing to use the literal.
std::optional<uint32_t> GraphBuilder::findSoleMatch(const insn::NewRegExp &literal) const {
  auto at = [&](uint32_t offset) { return frame->image.instruction(*frame->record, offset); };
  Instruction next = at(nextOffset());
  if (!next.is<insn::GetNamed>() ||
      frame->image.utf8(literal.flags).find_first_of("gy") != std::string::npos)
    return std::nullopt;
  const auto &lookup = next.as<insn::GetNamed>();
  std::string name(frame->image.utf8(lookup.name));
  if (lookup.object != literal.dst || lookup.dst == literal.dst ||
      (name != "test" && name != "exec"))
    return std::nullopt;
  for (uint32_t offset = nextOffset() + next.size();; offset += at(offset).size()) {
    Instruction instruction = at(offset);
    size_t useCount = 0;
    instruction.forEachUse([&](Reg used) { useCount += used == literal.dst ? 1 : 0; });
    if (useCount == 1 && instruction.is<insn::CallMethod>() &&
        instruction.as<insn::CallMethod>().receiver == literal.dst)
      return offset;
    if (useCount != 0 || instruction.is<insn::LoopHeader>() || instruction.is<insn::Return>() ||
        instruction.is<insn::Throw>() || instruction.is<insn::ThrowError>() ||
        instruction.is<insn::Jump>())
      return std::nullopt;
  }
}

Node *GraphBuilder::translate(const insn::NewRegExp &instruction) {
  std::vector<Node *> text{keyOf(instruction.pattern), keyOf(instruction.flags)};
  std::optional<uint32_t> match = facts != nullptr ? findSoleMatch(instruction) : std::nullopt;
  if (!match)
    return callHelper(Helper::NewRegExp, text, types::AnyObject);
  Node *data = callHelper(Helper::RegExpData, text, types::Internal | types::Empty);
  guard(invert(equal(data, empty())), ExitReason::RunsCode);
  if (block == nullptr)
    return undefined();
  Node *storage =
      allocate({integer(static_cast<int64_t>(Cell::makeHeader(Storage::kKind))),
                /*slotCount=*/integer(1), /*elements=*/integer(0), tagged(Value::int32(0))},
               types::Internal);
  size_t realm = offsetof(Runtime, mainRealm);
  Node *object =
      allocate({loadAnew(Width::Word, runtimeAddress(*this, realm + offsetof(Realm, regExpHeader))),
                storage, /*slotCount=*/integer(1), data, runtimeAddress(*this, realm)},
               types::OtherObject);
  regExpLiterals[object] = {data, frame, *match};
  return object;
}

Node *GraphBuilder::methodOfRegExpLiteral(const Node *object, KeyRef key) {
  if (!regExpLiterals.contains(object) || !isUntouched(object))
    return nullptr;
  KnownFunction original = builtinNamed("RegExp.prototype", frame->image.utf8(key.string));
  bool wasFound = facts->cases.size() == 1 && functionOf(facts->cases[0].target) == original;
  if (original == KnownFunction{} || (compilation.facts.areObserved && !wasFound))
    return nullptr;
  return assume(tables.intrinsicValue(IntrinsicId::RegExpPrototype), tables.stringValue(key),
                original);
}

Node *GraphBuilder::inlineLiteralMatch(const CallOperands &call, const BuiltinInfo &method) {
  auto literal = regExpLiterals.find(call.receiver);
  if (literal == regExpLiterals.end() || literal->second.activation != frame ||
      literal->second.matchOffset != frame->offset || facts == nullptr || call.arguments.empty() ||
      (method.name != "test" && method.name != "exec") ||
      predictedOperand(call.arguments[0]) != types::String)
    return nullptr;
  Node *subject = materialized(call.arguments[0]);
  guardType(subject, types::String);
  if (method.name == "exec") {
    Node *result =
        callHelper(Helper::RegExpExec, {literal->second.data, subject}, types::Array | types::Null);
    return result;
  }
  // `test` looks up `exec`.
  guardProtector(offsetof(Protectors, regExpMethods));
  return callHelper(Helper::RegExpTest, {literal->second.data, subject}, types::Boolean);
}

} // namespace kiln::ir
