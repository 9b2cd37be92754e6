//===- Calls.cpp - Calls of helpers, entries and builtins -----------------===//

#include "codegen/lower/Lowering.h"

namespace kiln::ir {

Node *Lowering::call(Node *target, std::span<Node *const> arguments, Rep result, CallStyle style,
                     int64_t flags) {
  Node *node = make(Op::Call, {target}, flags, static_cast<uint32_t>(style));
  node->inputs.insert(node->inputs.end(), arguments.begin(), arguments.end());
  node->rep = result;
  node->types = types::All;
  if ((flags & call_flags::Pure) != 0)
    node->traits = traits::Pinned;
  else
    node->writes = heaps::All;
  return emit(node);
}

Node *Lowering::argumentList(std::span<Node *const> values) {
  if (values.empty())
    return integer(0);
  Node *list = emit(Op::Scratch, {}, static_cast<int64_t>(values.size()));
  for (size_t i = 0; i < values.size(); ++i)
    store(Width::Word, heapId(heaps::Bookkeeping), list, offsets::word(i), values[i]);
  return list;
}

Node *Lowering::callHelper(Helper helper, std::vector<Node *> inputs) {
  const HelperInfo &info = helperInfo(helper);
  if (info.fixedInputs >= 0) {
    std::span<Node *const> listed = std::span(inputs).subspan(info.fixedInputs);
    Node *list = argumentList(listed);
    Node *count = bits(listed.size());
    inputs.resize(info.fixedInputs);
    inputs.insert(inputs.end(), {list, count});
  }
  int64_t flags = info.kind == HelperKind::Computes   ? call_flags::Pure
                  : info.kind != HelperKind::Ordinary ? call_flags::ShowsInTraces
                                                      : 0;
  return call(addressOf(*this, {CodeSymbol::Kind::Helper, static_cast<uint32_t>(helper)}), inputs,
              info.result, info.style, flags);
}

Node *Lowering::lowerCallGeneric(const Node *node) {
  const std::vector<Node *> &in = node->inputs;
  std::span<Node *const> passed = std::span(in).subspan(4);
  Node *arguments[] = {runtimeAddress(*this), in[1], in[2], argumentList(passed),
                       word32(passed.size()), in[3]};
  return call(in[0], arguments, Rep::Tagged, CallStyle::Plain, call_flags::ShowsInTraces);
}

Node *Lowering::lowerCallTyped(const Node *node) {
  int64_t flags = !node->has(traits::Effect) ? call_flags::Pure
                  : node->site != kNone      ? call_flags::ShowsInTraces
                                             : 0;
  return call(node->inputs[0], std::span(node->inputs).subspan(1), node->rep, CallStyle::Plain,
              flags);
}

Node *Lowering::lowerCall(Node *node) {
  if (node->is(Op::CallGeneric))
    return lowerCallGeneric(node);
  if (node->is(Op::CallTyped))
    return lowerCallTyped(node);
  assert(node->is(Op::CallHelper));
  return node->imm != 0 ? lowerKeyedGet(node)
                        : callHelper(static_cast<Helper>(node->aux), node->inputs);
}

} // namespace kiln::ir
