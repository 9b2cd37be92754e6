//===- RegExps.cpp - Matches that need no object, or no result ------------===//
//
// In `/x/.test(s)` nothing can see the object, so the match is made from the pattern alone. The
// object is an allocation that only exits need. In `if (pattern.exec(s))` nothing can see the
// result, so any array stands in for it.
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

/// Whether all that is asked of the current call's result is whether it is null.
bool GraphBuilder::onlyTestsResult() const {
  if (!current().is<insn::CallMethod>())
    return false;
  Reg result = current().as<insn::CallMethod>().dst;
  uint32_t offset = nextOffset();
  Instruction test = frame->image.instruction(*frame->record, offset);
  auto isLiveAt = [&](uint32_t place) { return frame->flow->liveBefore(place).contains(result); };
  auto endsWithJump = [&](const auto &jump) {
    return jump.value == result && !isLiveAt(offset + test.size()) && !isLiveAt(jump.target);
  };
  if (test.is<insn::JumpIfTrue>())
    return endsWithJump(test.as<insn::JumpIfTrue>());
  if (test.is<insn::JumpIfFalse>())
    return endsWithJump(test.as<insn::JumpIfFalse>());
  if (test.is<insn::Not>())
    return test.as<insn::Not>().src == result &&
           (test.as<insn::Not>().dst == result || !isLiveAt(offset + test.size()));
  if (!test.is<insn::LoadNull>())
    return false;
  Reg null = test.as<insn::LoadNull>().dst;
  offset += test.size();
  test = frame->image.instruction(*frame->record, offset);
  auto endsWithComparison = [&](const auto &comparison) {
    return comparison.lhs == result && comparison.rhs == null &&
           (comparison.dst == result || !isLiveAt(offset + test.size()));
  };
  return test.is<insn::StrictEqual>()
             ? endsWithComparison(test.as<insn::StrictEqual>())
             : test.is<insn::LooseEqual>() && endsWithComparison(test.as<insn::LooseEqual>());
}

/// For `test` and `exec` of a RegExp, and `match` of a string.
Node *GraphBuilder::inlineMatch(const CallOperands &call, const BuiltinInfo &method, Node *entry) {
  bool isOfString = method.name == "match";
  if (facts == nullptr || call.arguments.size() != 1 ||
      (!isOfString && method.name != "test" && method.name != "exec"))
    return nullptr;
  Node *pattern = isOfString ? call.arguments[0] : call.receiver;
  Node *subject = isOfString ? call.receiver : call.arguments[0];
  if (pattern->is(Op::VirtualObject) || subject->is(Op::VirtualObject) ||
      predictedOperand(subject) != types::String)
    return nullptr;
  bool isTest = method.name == "test";
  bool needsResult = !isTest && !onlyTestsResult();
  auto literal = regExpLiterals.find(pattern);
  bool isUnseen = literal != regExpLiterals.end() && literal->second.activation == frame &&
                  literal->second.matchOffset == frame->offset && !isOfString;
  if (needsResult && !isUnseen)
    return nullptr;
  guardType(subject, types::String);
  if (needsResult)
    return callHelper(Helper::RegExpExec, {literal->second.data, subject},
                      types::Array | types::Null);
  auto answerOf = [&](Node *matches) {
    return isTest || block == nullptr
               ? matches
               : select(
                     equal(matches, tagged(Value::boolean(true))),
                     staticValue(tables.intrinsicValue(IntrinsicId::ArrayPrototype), types::Array),
                     tagged(Value::null()));
  };
  if (isUnseen) {
    // `test` looks up `exec`.
    if (isTest)
      guardProtector(offsetof(Protectors, regExpMethods));
    return answerOf(
        callHelper(Helper::RegExpTest, {literal->second.data, subject}, types::Boolean));
  }
  Node *matches = callHelper(Helper::RegExpStep, {pattern, subject, integer(isOfString ? 1 : 0)},
                             types::Boolean | types::Empty);
  if (block == nullptr)
    return nullptr;
  Join result(*this);
  result.addIf(equal(matches, empty()), BranchHint::Unlikely,
               [&] { return callEntry(entry, call); });
  return result.finish(
      answerOf(select(equal(matches, tagged(Value::boolean(true))), tagged(Value::boolean(true)),
                      tagged(Value::boolean(false)))));
}

} // namespace kiln::ir
