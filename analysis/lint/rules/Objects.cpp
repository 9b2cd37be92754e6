//===- Objects.cpp - Rules about one operation on an object or a scope ----===//
//
// delete-property, closure-per-instance, array-like and dynamic-scope.
//
//===----------------------------------------------------------------------===//

#include "analysis/lint/rules/Checker.h"

#include "analysis/facts/FactsDump.h"

namespace kiln::lint {
namespace {

bool isArrayLike(Checker &checker, const AbstractObject &object) {
  return object.type == types::Arguments ||
         (object.isBuiltInView && checker.heap.findProperty(object, inference::keys::Length));
}

/// The name of the method of arrays that the call gives the object to; else empty.
std::string borrowedMethod(Checker &checker, Op call, const AbstractObject *&receiver) {
  for (const inference::Target &target : call.site()->targets) {
    if (!target.callee->builtin || builtinInfo(*target.callee->builtin).owner != "Array.prototype")
      continue;
    bool isForwarded = target.route == inference::Route::Forwarded;
    if (isForwarded ? call.instruction().as<insn::CallMethod>().arguments.count == 0
                    : target.route != inference::Route::Direct)
      continue;
    for (ObjectId id : checker.program.objectsOf(call.input(isForwarded ? 2 : 1))) {
      receiver = &checker.heap[id];
      // A direct call may have other receivers, which have another method of that name.
      if (isArrayLike(checker, *receiver) &&
          (isForwarded || !call.input(1).maybe(types::Array | types::OtherObject)))
        return std::string(builtinInfo(*target.callee->builtin).name);
    }
  }
  return "";
}

/// Whether a method of a literal could be on a prototype as it is.
bool isSelfContained(const syntax::Function &function) {
  return function.captures.empty() && function.functionKind != FunctionKind::Arrow &&
         function.implicits[static_cast<size_t>(syntax::ImplicitKind::This)] != nullptr;
}

/// The object that gets the closure while it is built, if more than one is made.
const AbstractObject *instanceGiven(Checker &checker, Op op, bool hasOtherVariants) {
  Program &program = checker.program;
  if (op.is<insn::NewObject>())
    return program.depthOf(op) > 0 ? op.site()->products.front().second : nullptr;
  for (ObjectId id : program.objectsOf(op.input(0))) {
    const AbstractObject &object = checker.heap[id];
    if (!object.isBuiltInView || !object.function || object.isPrototype ||
        !(hasOtherVariants || program.objectsOf(op.input(0)).size() > 1 ||
          program.hasSiblings(object)))
      continue;
    const inference::KeyLists *lists = program.layouts.constructedOf(object);
    if (program.layouts.isBuilding(*op.site(), object) && lists &&
        std::ranges::all_of(*lists, [&](inference::KeyList list) {
          return program.layouts.contains(list, op.site()->key);
        }))
      return &object;
  }
  return nullptr;
}

} // namespace

void checkDelete(Checker &checker, const Tree &tree) {
  if (tree.as<syntax::Unary>()->op != syntax::TokenKind::Delete)
    return;
  Program &program = checker.program;
  const Tree &member = (&tree)[1];
  if (!member.is<syntax::Member>())
    return;
  for (Op op : program.opsAt(member, {Opcode::DeleteKeyed})) {
    bool isNamed = op.input(1).singleKey() != kNone;
    // An object that is written through computed keys is a table already.
    std::vector<ObjectId> records;
    for (ObjectId id : program.objectsOf(op.input(0)))
      if (const AbstractObject &object = checker.heap[id];
          object.isBuiltInView &&
          (isNamed ? checker.heap.findProperty(object, op.input(1).singleKey()) != nullptr
                   : object.computed.value.isBottom()))
        records.push_back(id);
    bool isGiven = !member.memberName().empty() && op.input(0).isUnknown &&
                   parameterIndexOf((&member)[1]) != kNone;
    if (records.empty() && !isGiven)
      continue;
    std::string name = quotedOr(member.spelling(), "the property");
    Draft &draft =
        checker.report(Rule::DeleteProperty, op,
                       "deleting " + name + " changes the object's shape, or makes it a hash table",
                       "set " + name + " to null or undefined, or use a Map if keys come and go");
    draft.place.offset = tree.node->position;
    std::vector<Op> uses;
    for (ObjectId id : records)
      std::ranges::copy_if(program.accessesOf(id), std::back_inserter(uses),
                           [](Op use) { return use.is<insn::GetNamed>(); });
    checker.addSlowed(draft, uses, "this access loses its fixed layout");
    draft.isConfirmed = true;
    return;
  }
}

void checkInstanceClosure(Checker &checker, const Tree &tree) {
  if (!tree.parent)
    return;
  Program &program = checker.program;
  const Tree &holder = *tree.parent;
  std::vector<Op> ops;
  if (holder.is<syntax::Assign>() ||
      (holder.is<syntax::Property>() && !holder.parent->is<syntax::ObjectLiteral>()))
    ops = program.opsAt(holder, {Opcode::SetNamed, Opcode::DefineNamed});
  else if (holder.is<syntax::Property>() && isSelfContained(*tree.as<syntax::Function>()) &&
           holder.as<syntax::Property>()->role != syntax::Property::Role::Getter &&
           holder.as<syntax::Property>()->role != syntax::Property::Role::Setter)
    ops = program.opsAt(*holder.parent, {Opcode::NewObject});
  for (Op op : ops) {
    const AbstractObject *object = instanceGiven(checker, op, ops.size() > 1);
    if (!object)
      continue;
    std::string_view name = holder.is<syntax::Assign>() ? (&holder)[1].memberName() : "";
    if (Key key = op.site()->key; key != kNone)
      name = checker.heap.keys.text(key);
    else if (syntax::Name *text = syntax::stringValue((&holder)[1].node))
      name = text->text;
    Draft &draft = checker.report(Rule::ClosurePerInstance, op,
                                  "each " + program.nameOf(*object) + " gets its own copy of " +
                                      quotedOr(name, "this function"),
                                  "make it a method of a class, and keep what it needs in fields");
    draft.place.offset = holder.node->position;
    checker.addSlowed(draft, checker.readsOf({&object->id, 1}, checker.heap.keys.named(name)),
                      "this finds a different function in each object");
    draft.isConfirmed = checker.runsOf(draft.place) > 1;
    return;
  }
}

void checkArrayLike(Checker &checker, const Tree &tree) {
  for (Op op : checker.program.opsAt(tree, {Opcode::CallMethod})) {
    const AbstractObject *receiver = nullptr;
    std::string method = borrowedMethod(checker, op, receiver);
    if (method.empty())
      continue;
    bool isArguments = receiver->type == types::Arguments;
    Draft &draft = checker.report(
        Rule::ArrayLike, op,
        "the array method " + quotedOr(method) + " is borrowed for " +
            (isArguments ? "`arguments`" : "an object that is not an array"),
        isArguments ? "take a rest parameter, `...values`, and call the method on that"
                    : "keep the items in an array, or convert once with Array.from");
    if (!isArguments)
      draft.path.emplace_back(checker.program.placeOf(*receiver), "the object is made here");
    draft.isConfirmed = true;
    return;
  }
}

void checkIndexedObject(Checker &checker, const Tree &tree) {
  for (Op op : checker.program.opsAt(tree, {Opcode::GetKeyed})) {
    const AbstractObject *object = checker.heap.soleObject(op.input(0));
    if (!object || !object->isBuiltInView || !isArrayLike(checker, *object) ||
        !op.step().isInLoop || !op.input(1).is(types::Number) ||
        !checker.isNew(Rule::ArrayLike, checker.program.placeOf(*object)))
      continue;
    Draft &draft =
        checker.report(Rule::ArrayLike, op, "this loop indexes an object that is not an array",
                       "keep the items in an array");
    draft.path.emplace_back(checker.program.placeOf(*object), "the object is made here");
    draft.isConfirmed = true;
    return;
  }
}

void checkDynamicScope(Checker &checker, const Tree &tree) {
  bool isWith = tree.is<syntax::With>();
  if (!isWith && (!tree.as<syntax::Call>()->isDirectEval || (&tree)[1].variable()))
    return;
  Draft &draft = checker.report(
      Rule::DynamicScope, checker.program.placeOf(tree),
      isWith
          ? "`with` makes each name in its body a search at run time"
          : "a direct `eval` can read and write every variable in scope, so none has a known type",
      isWith ? "name the object at each use, or destructure it"
             : "pass the values as arguments to `new Function(...)`, made once, or avoid "
               "evaluating text");
  checker.addSlowed(draft, checker.program.opsAt(tree, {Opcode::CallEval, Opcode::ToObject}), "");
  draft.isConfirmed = true;
}

} // namespace kiln::lint
