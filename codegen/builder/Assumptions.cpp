//===- Assumptions.cpp - Builtins as constants ----------------------------===//
//
// `Math.floor` is not looked up: the function claims that it is the original, and the
// runtime checks and watches that. One cell says whether all of a function's claims hold.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

std::pair<std::string_view, std::string_view> splitPath(std::string_view path) {
  size_t dot = path.rfind('.');
  if (dot == std::string_view::npos)
    return {"globalThis", path};
  return {path.substr(0, dot), path.substr(dot + 1)};
}

} // namespace

KnownFunction GraphBuilder::builtinNamed(std::string_view owner, std::string_view name) {
  std::span<const BuiltinInfo> infos = builtinInfos();
  auto found = std::ranges::find_if(infos, [&](const BuiltinInfo &info) {
    return info.name == name && info.owner == owner &&
           (info.role == BuiltinRole::Method || info.role == BuiltinRole::Constructor);
  });
  return {.builtin = found == infos.end() ? kNone : static_cast<uint32_t>(found - infos.begin())};
}

void GraphBuilder::checkAssumptions() {
  check(Op::CheckAssumptions, {}, ExitReason::BrokenAssumption, 0, tables.binding(kNone));
}

/// The data property `key` of `base`, which are both entries of the value table.
Node *GraphBuilder::assume(uint32_t base, uint32_t key, KnownFunction expected) {
  uint32_t slot = tables.claim(tables.binding(kNone), {.kind = ClaimRecord::Kind::Data,
                                                       .base = base,
                                                       .key = key,
                                                       .expected = expected,
                                                       .isConstant = 1});
  checkAssumptions();
  if (expected == KnownFunction{})
    return graph.floating(Op::StaticValue, Rep::Tagged, slot);
  Node *value = staticValue(slot, types::Function);
  knownFunctions[value] = expected;
  return value;
}

Node *GraphBuilder::builtinAt(std::string_view path) {
  auto [owner, name] = splitPath(path);
  bool isGlobal = name.size() == path.size();
  auto base = isGlobal ? ClaimRecord::kDefaultBase : static_cast<uint32_t>(builtinAt(owner)->imm);
  return assume(base, tables.textValue(name), builtinNamed(owner, name));
}

/// Null unless `path` names the property `name` of another builtin.
Node *GraphBuilder::getBuiltinMember(Node *object, uint32_t name, const std::string &path) {
  auto [owner, member] = splitPath(path);
  if (member != frame->image.utf8(name) || member.size() == path.size())
    return nullptr;
  guard(equal(object, builtinAt(owner)), ExitReason::WrongType);
  return builtinAt(path);
}

Node *GraphBuilder::translate(const insn::GetGlobal &instruction) {
  if (facts != nullptr && facts->builtinPath == frame->image.utf8(instruction.name))
    return builtinAt(facts->builtinPath);
  KeyRef key{frame->function.unit, instruction.name};
  if (facts != nullptr && facts->value != kNone) {
    Node *value = liveConstant(facts->value);
    claimProperty(nullptr, tables.stringValue(key), value->imm);
    return value;
  }
  if (facts != nullptr && facts->watchedHolder != kNone)
    return getWatchedGlobal(key);
  return callHelper(Helper::GetGlobal,
                    {keyOf(instruction.name), integer(instruction.forTypeof), cacheAddress()});
}

Node *GraphBuilder::cacheAddress() {
  return addressOf(*this, {CodeSymbol::Kind::Caches},
                   static_cast<int64_t>(tables.cacheOfSite(site) * sizeof(PropertyCache)));
}

BoundShape GraphBuilder::boundShape(uint32_t binding, CellKind kind, LayoutIndex layout) {
  // All kinds of array share their layouts, so only this kind gives a whole layout word.
  bool hasLayoutWord = kind == CellKind::Object;
  return {tables.boundShape(binding, layout),
          hasLayoutWord ? static_cast<uint32_t>(Cell::makeHeader(kind, layout)) : 0};
}

Node *GraphBuilder::boundHeader(Node *check, LayoutIndex layout) {
  return emit(Op::BoundHeader, {check}, boundShape(check->aux, CellKind::Object, layout).encode());
}

} // namespace kiln::ir
