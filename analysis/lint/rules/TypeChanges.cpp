//===- TypeChanges.cpp - type-change and element-kind-change --------------===//
//
// The first store to a variable, field or array sets what it is meant to hold. A later
// one of another family is the cause.
//
//===----------------------------------------------------------------------===//

#include "analysis/lint/rules/Checker.h"

namespace kiln::lint {
namespace {

/// Whether the run stored a value of these families there.
bool wasStored(Checker &checker, Op store, uint32_t families) {
  const SiteProfile &site = checker.observed(store);
  if (families == 0 || site.count == 0)
    return false;
  bool isSingle =
      store.is<insn::SetNamed>() || store.is<insn::DefineNamed>() || store.is<insn::SetKeyed>();
  return std::ranges::any_of(
             std::span(site.inputs)
                 .subspan(isSingle && !site.inputs.empty() ? site.inputs.size() - 1 : 0),
             [&](TypeSet types) { return (familiesOf(types) & families) != 0; }) ||
         !isSingle;
}

Draft &reportCell(Checker &checker, const AbstractObject &object, Key key, const Store &first,
                  const Store &change, uint32_t added) {
  std::string before = describeFamilies(familiesOf(first.types));
  std::string after = describeFamilies(added);
  std::string name = key == kNone ? "" : quotedOr(checker.heap.keys.text(key));
  Draft &draft =
      key == kNone
          ? checker.report(Rule::ElementKindChange, change.op,
                           "an array of numbers is given " + after,
                           "store a number here, such as NaN or -1, or keep the other values in an "
                           "array of their own")
          : checker.report(Rule::TypeChange, change.op,
                           "the field " + name + " of " + checker.program.nameOf(object) +
                               " changes from " + before + " to " + after,
                           "keep " + before + " in " + name +
                               ", and give the other value a field of its own");
  draft.path.emplace_back(checker.program.placeOf(first.op),
                          key == kNone ? "it first gets numbers here"
                                       : "it first holds " + before + " here");
  return draft;
}

bool isSureToChange(Checker &checker, const Store &store, Key key, uint32_t added) {
  bool copiesAnyKey =
      key != kNone && store.op.is<insn::SetKeyed>() && store.op.input(1).singleKey() == kNone;
  const Tree *assign = checker.program.treeOf(store.op, syntax::NodeKind::Assign);
  // `text += more` seems to give NaN where both may be missing.
  bool addsToMissing = assign && assign->as<syntax::Assign>()->op == syntax::TokenKind::Plus &&
                       added != familiesOf(types::String);
  return !copiesAnyKey && !addsToMissing && !isDoubtful(store.types);
}

Draft *causeOfStore(Checker &checker, Op store) {
  if (const Tree *assign = checker.program.treeOf(store, syntax::NodeKind::Assign))
    return causeOfMix(checker, *assign);
  const Tree *call = checker.program.treeOf(store, syntax::NodeKind::Call);
  return call ? causeOfMix(checker, *call->children().back()) : nullptr;
}

struct VariableStore {
  const Tree *tree;
  uint32_t families;
  uint32_t order;
};

std::vector<VariableStore> storesToVariable(Program &program,
                                            std::span<const Tree *const> mentions) {
  std::vector<VariableStore> stores;
  for (const Tree *mention : mentions) {
    if (!mention->isTarget() || mention->parent->is<syntax::Update>())
      continue;
    const Tree &parent = *mention->parent;
    Summary value;
    uint32_t order = UINT32_MAX;
    const Tree *source = mention;
    if (const auto *assign = parent.as<syntax::Assign>(); assign && !parent.isTarget())
      source = mention + 1;
    for (const Clone *variant : program.variantsAround(*mention)) {
      if (auto *function = parent.as<syntax::Function>()) {
        program.addParameter(value, *variant,
                             std::ranges::find(function->parameters, mention->node) -
                                 function->parameters.begin());
        order = 0;
      } else if (std::optional<Op> op = program.opOf(*source, *variant)) {
        program.addValue(value, *source, *variant);
        order = std::min(order, op->order());
      }
    }
    if (const auto *assign = parent.as<syntax::Assign>(); assign &&
                                                          assign->op != syntax::TokenKind::Assign &&
                                                          !syntax::isLogicalOperator(assign->op)) {
      // `x += y` is sure to change the family only by making a string.
      value.definite = assign->op == syntax::TokenKind::Plus && value.definite.is(types::String)
                           ? value.definite
                           : types::None;
    }
    if (familiesOf(value.definite) != 0)
      stores.push_back({source == mention ? mention : &parent, familiesOf(value.definite), order});
  }
  std::ranges::stable_sort(stores, {}, &VariableStore::order);
  if (!stores.empty())
    std::stable_partition(stores.begin() + 1, stores.end(), [](const VariableStore &store) {
      return std::has_single_bit(store.families);
    });
  return stores;
}

Draft &reportVariable(Checker &checker, const Tree &declaration, const VariableStore &initial,
                      const VariableStore &store, uint32_t added) {
  Program &program = checker.program;
  std::string name = quotedOr(declaration.spelling());
  std::string before = describeFamilies(initial.families);
  Draft &draft = checker.report(Rule::TypeChange, program.placeOf(*store.tree),
                                name + " changes from " + before + " to " + describeFamilies(added),
                                "keep " + before + " in " + name +
                                    ", and give the new value a variable of its own");
  Place first = program.placeOf(*initial.tree);
  draft.path.emplace_back(first, "it first holds " + before + " here");
  draft.isConfirmed =
      checker.runsOf(draft.place) != 0 && (initial.order == 0 || checker.runsOf(first) != 0);
  std::vector<Op> uses;
  for (const Tree *mention : declaration.unit->mentionsOf(declaration.variable()))
    for (const Clone *variant : program.variantsAround(*mention))
      if (std::optional<Op> op = program.opOf(*mention, *variant); op && !mention->isTarget())
        uses.push_back(*op);
  for (const Tree *loop = store.tree->loop(); loop; loop = loop->loop())
    ++draft.depth;
  checker.addSlowed(draft, uses, "this uses it");
  return draft;
}

void checkVariable(Checker &checker, const Tree &declaration) {
  Program &program = checker.program;
  std::span<const Tree *const> mentions = declaration.unit->mentionsOf(declaration.variable());
  std::vector<VariableStore> stores = storesToVariable(program, mentions);
  uint32_t held = stores.empty() ? 0 : stores[0].families;
  for (const VariableStore &store : stores) {
    uint32_t added = store.families & ~held;
    held |= added;
    // Each `var x = ...` starts a variable of its own, in all but name.
    if (added == 0 || store.tree->parent->is<syntax::Declarator>())
      continue;
    if (Draft *cause =
            std::has_single_bit(store.families) ? nullptr : causeOfMix(checker, *store.tree)) {
      checker.mixedVariables.emplace(declaration.variable(), cause);
      continue;
    }
    Draft &draft = reportVariable(checker, declaration, stores[0], store, added);
    checker.mixedVariables.emplace(declaration.variable(), &draft);
  }
}

} // namespace

void checkStoredTypes(Checker &checker, bool ofSeveralFamilies) {
  std::map<Place, Draft *> byPlace;
  for (const auto &[cell, stores] : checker.stores) {
    auto [id, key] = cell;
    const AbstractObject &object = checker.heap[id];
    auto first =
        std::ranges::find_if(stores, [](const Store &store) { return !store.types.empty(); });
    if (first == stores.end() ||
        (key == kNone ? object.type != types::Array || !first->types.is(types::Number)
                      : !object.isBuiltInView))
      continue;
    // A literal that mixes types from the start does so on purpose.
    uint32_t held = 0;
    for (const Store &store : stores)
      if (store.op.isSameInstruction(first->op) && store.op.variant == first->op.variant)
        held |= familiesOf(store.types);
    if (key == kNone && held != familiesOf(types::Number))
      continue;
    std::map<FunctionRef, uint32_t> blamed;
    for (const Store &store : stores) {
      uint32_t &known = blamed[store.op.variant->plan.function];
      uint32_t added = familiesOf(store.types) & ~held & ~known;
      if (inference::mixesFamilies(store.types) != ofSeveralFamilies)
        continue;
      bool isPassedOn = ofSeveralFamilies && checker.mixedCells.contains(cell);
      bool isInitial = store.op.is<insn::NewObject>() || store.op.is<insn::NewArray>() ||
                       store.op.is<insn::ArrayAppend>() || store.op.is<insn::ArraySpread>();
      if (added == 0 || isPassedOn || isInitial || !checker.isChecked(store.op) ||
          !isSureToChange(checker, store, key, added))
        continue;
      if (Draft *cause = ofSeveralFamilies ? causeOfStore(checker, store.op) : nullptr) {
        checker.mixedCells.emplace(cell, cause);
        continue;
      }
      known |= key == kNone ? ~0U : added;
      Draft *&draft = byPlace[checker.program.placeOf(store.op)];
      if (!draft && !checker.isNew(Rule::TypeChange, checker.program.placeOf(store.op)))
        continue;
      if (!draft)
        draft = &reportCell(checker, object, key, *first, store, added);
      draft->isConfirmed |= wasStored(checker, store.op, ~held) &&
                            std::ranges::any_of(stores, [&](const Store &other) {
                              return wasStored(checker, other.op, familiesOf(other.types) & held);
                            });
      std::vector<Op> reads = checker.readsOf({&id, 1}, key);
      if (draft->slowed.empty())
        checker.addSlowed(*draft, reads, "this read must then test the type");
      checker.mixedCells.emplace(cell, draft);
    }
  }
}

void checkVariableTypes(Checker &checker, const UnitTree &unit) {
  for (const Tree &tree : unit.nodes)
    if (const syntax::Variable *variable = tree.variable();
        variable && variable->isReassigned && unit.mentionsOf(variable)[0] == &tree)
      checkVariable(checker, tree);
}

} // namespace kiln::lint
