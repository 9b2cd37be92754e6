//===- Checker.cpp - What the rules share ---------------------------------===//

#include "analysis/lint/rules/Checker.h"

#include "analysis/facts/FactsDump.h"

namespace kiln::lint {

Checker::Checker(Program &program) : program(program), heap(program.heap) {
  for (const inference::Heap::Store &store : heap.stores)
    if (std::optional<Op> op = program.opOf(store.cursor))
      stores[{store.object, store.key}].push_back({*op, store.types});
}

Draft &Checker::report(Rule rule, Place place, std::string message, std::string fix) {
  drafts.push_back(
      {.rule = rule, .place = place, .message = std::move(message), .fix = std::move(fix)});
  for (const Clone *variant : program.variantsOf(place.function))
    drafts.back().depth = std::max(drafts.back().depth, program.depthOf(*variant));
  return drafts.back();
}

Draft &Checker::report(Rule rule, Op cause, std::string message, std::string fix) {
  Draft &draft = report(rule, program.placeOf(cause), std::move(message), std::move(fix));
  draft.depth = std::max(draft.depth, program.depthOf(cause));
  if (std::optional<Op> call = Program::opOf(cause.variant->origin))
    draft.path.emplace_back(program.placeOf(*call),
                            quotedOr(functionName(program.solver.images, draft.place.function)) +
                                " is called here");
  return draft;
}

void Checker::addSlowed(Draft &draft, std::span<const Op> ops, const std::string &note) {
  std::optional<Op> hottest = program.hottest(ops);
  if (!hottest)
    return;
  for (Op op : ops)
    draft.slowed.insert(program.placeOf(op));
  uint32_t depth = program.depthOf(*hottest);
  draft.depth = std::max(draft.depth, depth);
  if (!draft.hottest || depth > program.depthOf(*draft.hottest))
    draft.hottest = hottest;
  Place place = program.placeOf(*hottest);
  if (place != draft.place &&
      std::ranges::count(draft.path, place, &std::pair<Place, std::string>::first) == 0)
    draft.path.emplace_back(place, note + (depth > 0 ? ", and runs repeatedly" : ""));
}

std::vector<Op> Checker::readsOf(std::span<const ObjectId> objects, Key key) const {
  std::vector<Op> reads;
  for (ObjectId id : objects)
    for (Op op : program.accessesOf(id))
      if (key == kNone
              ? op.is<insn::GetKeyed>() || op.is<insn::IterOpen>() ||
                    (op.is<insn::CallMethod>() && !Program::builtinOf(op).ends_with("push"))
              : op.is<insn::GetNamed>() && op.site()->key == key)
        reads.push_back(op);
  return reads;
}

std::span<const Store> Checker::storesOf(ObjectId object, Key key) const {
  auto found = stores.find({object, key});
  return found == stores.end() ? std::span<const Store>() : found->second;
}

const FunctionProfile *Checker::profileOf(FunctionRef function) const {
  auto found = functionProfiles.find(function.unit);
  return found == functionProfiles.end() || function.index >= found->second.size()
             ? nullptr
             : found->second[function.index];
}

std::span<const SiteProfile> Checker::sitesAt(Place place) const {
  const FunctionProfile *function = profileOf(place.function);
  if (!function)
    return {};
  uint32_t start =
      program.solver.images[place.function.unit].function(place.function.index).sourceStart;
  return std::ranges::equal_range(function->sites, int64_t{place.anchor} - start, {},
                                  &SiteProfile::at);
}

uint64_t Checker::runsOf(Place place) const {
  uint64_t runs = 0;
  for (const SiteProfile &site : sitesAt(place))
    runs = std::max(runs, site.count);
  return runs;
}

const SiteProfile &Checker::observed(Op op) {
  static const SiteProfile kNotRun;
  for (const SiteProfile &site : sitesAt(program.placeOf(op)))
    if (site.opcode == op.instruction().info().name)
      return site;
  return kNotRun;
}

std::string quotedOr(std::string_view name, std::string_view fallback) {
  return name.empty() ? std::string(fallback) : "`" + std::string(name) + "`";
}

} // namespace kiln::lint
