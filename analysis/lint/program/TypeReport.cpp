//===- TypeReport.cpp - The inferred types of a unit, in words ------------===//

#include "analysis/lint/program/TypeReport.h"

#include "analysis/facts/FactsDump.h"

namespace kiln::lint {
namespace {

constexpr size_t kMaxAlternatives = 5;
constexpr uint32_t kMaxNesting = 2;

std::string describeType(Program &program, const Summary &value, uint32_t nesting = 0);

void addObjectNames(Program &program, const Summary &value, uint32_t nesting,
                    std::vector<std::string> &names) {
  std::map<TypeSet, Summary> contents;
  std::set<std::string> classes;
  for (ObjectId id : value.objects) {
    const AbstractObject &object = program.heap[id];
    if (object.type == types::Object && classes.size() <= kMaxAlternatives)
      classes.insert(program.nameOf(object));
    if (!object.type.is(types::Array | types::Map | types::Set))
      continue;
    program.add(contents[object.type], object.elements.value);
    for (const inference::Cell *slot : object.slots)
      program.add(contents[object.type], slot->value);
  }
  names.insert(names.end(), classes.begin(), classes.end());
  TypeSet rest =
      value.types & (classes.empty() ? types::AnyObject : types::AnyObject - types::Object);
  for (; !rest.empty(); rest = rest - TypeSet(rest.first())) {
    TypeSet type(rest.first());
    std::string name = type == types::Function                       ? "function"
                       : type.is(types::Object | types::OtherObject) ? "object"
                                                                     : type.toString();
    if (nesting < kMaxNesting && !contents[type].types.empty())
      name += "<" + describeType(program, contents[type], nesting + 1) + ">";
    names.push_back(name);
  }
}

std::string describeType(Program &program, const Summary &value, uint32_t nesting) {
  if (types::AnyObject.is(value.types) || (value.isUncertain && value.types.maybe(types::Symbol)))
    return "unknown";
  std::vector<std::string> names;
  if (TypeSet number = value.types & types::Number; !number.empty())
    names.emplace_back(number == types::Int32      ? "int32"
                       : number.is(types::Integer) ? "integer"
                                                   : "number");
  auto addNames = [&](std::initializer_list<std::pair<TypeSet, const char *>> choices) {
    for (auto [type, name] : choices)
      if (value.types.maybe(type))
        names.emplace_back(name);
  };
  addNames({{types::String, "string"},
            {types::Boolean, "boolean"},
            {types::BigInt, "bigint"},
            {types::Symbol, "symbol"}});
  addObjectNames(program, value, nesting, names);
  if (names.size() > kMaxAlternatives) {
    names.resize(kMaxAlternatives);
    names.emplace_back("...");
  }
  addNames({{types::Null, "null"}, {types::Undefined, "undefined"}});
  std::string text;
  for (const std::string &name : names)
    text += (text.empty() ? "" : " | ") + name;
  return text.empty() ? "never" : text;
}

TypedName typedName(Program &program, std::string_view name, const Summary &value) {
  return {std::string(name), describeType(program, value),
          inference::mixesFamilies(value.definite) ? Stability::Mixed
          : value.isUncertain                      ? Stability::Unknown
                                                   : Stability::Stable};
}

Summary parameterValue(Program &program, const Tree &function, uint32_t index) {
  Summary value;
  for (const Clone *variant : program.variantsOf(Program::functionOf(function)))
    program.addParameter(value, *variant, index);
  return value;
}

/// All that the variable holds, but for the undefined of `let x;`.
Summary variableValue(Program &program, const UnitTree &unit, const syntax::Variable *variable) {
  Summary value;
  for (const Tree *mention : unit.mentionsOf(variable)) {
    const Tree &parent = *mention->parent;
    bool isWritten = mention == &parent + 1;
    if (isWritten && parent.is<syntax::Declarator>() && !parent.as<syntax::Declarator>()->value)
      continue;
    const Tree &source = isWritten && parent.is<syntax::Assign>() ? mention[1] : *mention;
    bool isCompound =
        &source != mention && parent.as<syntax::Assign>()->op != syntax::TokenKind::Assign;
    for (const Clone *variant : program.variantsAround(*mention))
      program.addValue(value, isCompound ? parent : source, *variant);
  }
  return value;
}

FunctionReport reportFunction(Program &program, const Tree &tree, const SourceText &text) {
  FunctionRef function = Program::functionOf(tree);
  const FunctionRecord &record = program.solver.images[function.unit].function(function.index);
  FunctionReport report{.name = functionName(program.solver.images, function),
                        .location = {&text, record.sourceStart},
                        .end = record.sourceEnd};
  std::span<const Clone *const> variants = program.variantsOf(function);
  Summary result;
  for (const Clone *variant : variants) {
    program.add(result, variant->instance ? inference::Heap::valueOf(*variant->instance)
                                          : variant->result.value);
    report.depth = std::max(report.depth, program.depthOf(*variant));
  }
  if (!variants.empty())
    report.result = describeType(program, result);
  syntax::NodeList parameters = tree.as<syntax::Function>()->parameters;
  for (uint32_t i = 0; i < parameters.size() && tree.parent; ++i) {
    const Tree *parameter = &tree.child(parameters[i]);
    bool isRest = parameter->is<syntax::Spread>();
    parameter += isRest || parameter->is<syntax::Assign>() ? 1 : 0;
    std::string name =
        parameter->is<syntax::Identifier>() ? parameter->spelling() : "#" + std::to_string(i + 1);
    name.insert(0, isRest ? "..." : "");
    report.parameters.push_back(
        variants.empty()
            ? TypedName{name, "", Stability::Unknown}
            : typedName(program, name,
                        isRest ? program.valueOf(*parameter) : parameterValue(program, tree, i)));
  }
  return report;
}

LayoutReport reportLayout(Program &program, const std::vector<ObjectId> &objects,
                          const SourceText &text) {
  const AbstractObject &first = program.heap[objects[0]];
  LayoutReport report{program.nameOf(first),
                      first.function != nullptr,
                      {&text, program.placeOf(first).offset},
                      {},
                      {}};
  std::set<inference::KeyList> lists;
  for (ObjectId id : objects) {
    const inference::KeyLists &settled = program.layouts.settledOf(program.heap[id]);
    lists.insert(settled.begin(), settled.end());
    if (!settled.empty())
      continue;
    // Nothing but the function that makes it sees it.
    if (const inference::KeyLists *built = program.layouts.constructedOf(program.heap[id]))
      lists.insert(built->begin(), built->end());
    else if (first.birth->step.instruction.is<insn::NewObject>())
      lists.insert(program.layouts.ofLiteral(first.birth->owner.plan,
                                             first.birth->step.instruction.as<insn::NewObject>()));
  }
  std::vector<Key> keys;
  std::map<Key, Summary> values;
  for (inference::KeyList list : lists) {
    report.layouts.emplace_back();
    for (Key key : program.layouts.keysOf(list)) {
      report.layouts.back().push_back(program.heap.keys.text(key));
      if (values.try_emplace(key).second)
        keys.push_back(key);
    }
  }
  for (ObjectId id : objects) {
    for (const inference::Property *property : program.heap[id].properties) {
      if (property->cell.value.isBottom())
        continue;
      if (!values.contains(property->key))
        keys.push_back(property->key);
      program.add(values[property->key], property->cell.value);
    }
  }
  for (Key key : keys)
    report.fields.push_back(typedName(program, program.heap.keys.text(key), values[key]));
  return report;
}

} // namespace

std::vector<FunctionRef> reportTypes(Program &program, uint32_t unit, FileReport &file) {
  const UnitTree &tree = program.treeOf(unit);
  std::vector<FunctionRef> functions;
  std::unordered_map<const syntax::Function *, size_t> reports;
  for (const Tree &node : tree.nodes) {
    if (const auto *function = node.as<syntax::Function>(); function && function->index != kNone) {
      reports[function] = functions.size();
      functions.push_back(Program::functionOf(node));
      file.functions.push_back(reportFunction(program, node, *file.text));
    }
  }
  for (const Tree &node : tree.nodes) {
    const syntax::Variable *variable = node.variable();
    if (!variable || tree.mentionsOf(variable)[0] != &node ||
        (variable->kind != syntax::VariableKind::Var && !variable->isLexical()))
      continue;
    auto owner = reports.find(variable->scope->function);
    if (Summary value = variableValue(program, tree, variable);
        owner != reports.end() && !value.types.empty())
      file.functions[owner->second].variables.push_back(
          typedName(program, variable->name->text, value));
  }
  auto end = program.origins().lower_bound({{unit + 1, 0}, 0});
  for (auto origin = program.origins().lower_bound({{unit, 0}, 0}); origin != end; ++origin)
    file.layouts.push_back(reportLayout(program, origin->second, *file.text));
  std::ranges::stable_sort(file.layouts, {},
                           [](const LayoutReport &layout) { return layout.location.offset; });
  return functions;
}

void reportSpans(Program &program, uint32_t unit, FileReport &file) {
  std::unordered_map<const syntax::Variable *, Summary> variables;
  for (const Tree &node : program.treeOf(unit).nodes) {
    std::string_view name = node.is<syntax::Identifier>()
                                ? node.as<syntax::Identifier>()->name->text
                                : node.memberName();
    uint32_t position = node.node->position;
    if (name.empty() || file.text->text.compare(position, name.size(), name) != 0)
      continue;
    Summary value = program.valueOf(node);
    if (node.isTarget() && node.variable()) {
      auto [known, isNew] = variables.try_emplace(node.variable());
      if (isNew)
        known->second = variableValue(program, *node.unit, node.variable());
      value = known->second;
    }
    if (node.isTarget() && node.is<syntax::Member>())
      for (ObjectId id : program.valueOf((&node)[1]).objects)
        if (const inference::Property *field =
                program.heap.findProperty(program.heap[id], program.heap.keys.named(name)))
          program.add(value, field->cell.value);
    if (value.types.empty() && node.parent->is<syntax::Assign>())
      value = program.valueOf(*node.parent->children().back());
    if (value.types.empty())
      continue;
    TypedName typed = typedName(program, name, value);
    file.spans.push_back(
        {position, static_cast<uint32_t>(name.size()), typed.type, typed.stability});
  }
  std::ranges::stable_sort(file.spans, {}, &TypedSpan::offset);
  file.spans.erase(std::ranges::unique(file.spans, {}, &TypedSpan::offset).begin(),
                   file.spans.end());
}

} // namespace kiln::lint
