//===- Scope.h - Scopes and their variables -------------------------------===//
//
// The parser declares variables, the resolver decides where each lives, and the
// generator numbers the registers and slots.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/Image.h"
#include "frontend/lexer/Names.h"

#include <unordered_map>

namespace kiln::syntax {

struct Function;
struct FunctionDeclaration;
struct Literal;
struct Scope;

/// A point in a function's evaluation order.
using Moment = uint32_t;
inline constexpr Moment kNever = UINT32_MAX;

/// Values of the nearest function that is not an arrow. Each becomes a variable on first use.
enum class ImplicitKind : uint8_t { This, NewTarget, Arguments, Callee, Home, Fields };
inline constexpr std::string_view kImplicitNames[] = {"this",     "new.target", "arguments",
                                                      "<callee>", "<home>",     "<initializer>"};
inline constexpr size_t kImplicitKindCount = std::size(kImplicitNames);

/// What code may contain, given the functions around it. Direct eval inherits these.
namespace permissions {
enum : uint8_t { Sloppy = 1, NewTarget = 2, SuperProperty = 4, SuperCall = 8, Arguments = 16 };
} // namespace permissions

enum class VariableKind : uint8_t {
  Var,
  /// Declared at the top level of a function or script.
  Function,
  Parameter,
  Arguments,
  /// A function expression's own name.
  OwnName,
  /// `catch (e)`. The names in a catch pattern are Let.
  CatchParameter,
  /// Declared by the compiler, and stored once before any use.
  Hidden,
  /// Holds the private name.
  PrivateField,
  /// Holds the method.
  PrivateMethod,
  /// Holds nothing: the functions are in "get #x" and "set #x".
  PrivateAccessor,
  /// Declared in a block, or at the top level of a module.
  LexicalFunction,
  // The rest have a temporal dead zone.
  Let,
  Const,
  Using,
  AwaitUsing,
  Import,
};

enum class Storage : uint8_t {
  /// Nothing reads it.
  None,
  Register,
  /// A slot of its scope's record on the heap.
  Scoped,
  Unit,
  /// A unit variable of the code that called eval.
  HostUnit,
  Global,
  /// A `var` of sloppy eval code: a property of its scope's dynamic object.
  DynamicObject,
  /// The private name of a class that is evaluated once: `slot` is its string.
  StaticPrivateName,
  /// A top-level function of the builtins, made afresh at each use.
  FreshClosure,
};

struct Variable {
  Name *name;
  Scope *scope;
  uint32_t position;
  VariableKind kind;
  Storage storage = Storage::Register;
  /// One bit, shared with few neighbours. See Node::assigned.
  uint16_t mask = 0;
  bool hasDeadZone = false;
  bool isStatic = false;
  bool isExported = false;
  /// Only a function in a sloppy block declares it.
  bool isOnlyHoistedCopy = false;
  bool isUsed = false;
  bool isCaptured = false;
  /// It may be stored more than once.
  bool isReassigned = false;
  /// It may be used before it is initialized.
  bool isUsedEarly = false;
  bool mayHoldObject = false;
  /// The function or literal that initializes it, if one does.
  Function *function = nullptr;
  Literal *literal = nullptr;

  Variable *shadowed = nullptr;
  Moment initializedAt = 0;
  Moment firstUse = kNever;
  /// Code that cannot run before this variable is used, and waits to be resolved.
  struct Node *deferred = nullptr;

  /// Its register or slot, and its VariableRecord.
  uint32_t slot = kNone;
  uint32_t record = kNone;

  bool isLexical() const { return kind >= VariableKind::LexicalFunction; }
  bool isImmutable() const { return kind >= VariableKind::Const || kind == VariableKind::OwnName; }
  /// Whether no code sees it change.
  bool isConstant() const { return !isReassigned && (hasDeadZone || !isUsedEarly); }
};

enum class ScopeKind : uint8_t {
  /// The parameters of a function whose body has a scope of its own.
  Parameters,
  /// Where `var` declarations go.
  Body,
  Block,
  Switch,
  With,
};

struct Scope {
  Scope(Arena &arena, ScopeKind kind) : kind(kind), variables(&arena), functions(&arena) {}

  Variable *find(Name *name) const;
  Variable *declare(Arena &arena, Name *name, VariableKind variableKind, uint32_t position);

  ScopeKind kind;
  /// A sloppy direct eval may add variables to it.
  bool isExtensible = false;
  bool isVisibleToEval = false;
  /// It is entered at most once, so its captured variables can be the unit's.
  bool runsOnce = false;
  /// Entering it makes a record on the heap.
  bool hasRecord = false;
  /// The number of its `using` variables.
  uint32_t resourceCount = 0;
  ArenaVector<Variable *> variables;
  ArenaVector<FunctionDeclaration *> functions;
  Scope *parent = nullptr;
  Function *function = nullptr;
  uint32_t depth = 0;
  /// Holds the object of a `with`, or the variables that eval has added.
  Variable *dynamicObject = nullptr;
  /// The next scope outwards that has a dynamic object.
  Scope *outerDynamicScope = nullptr;
  Moment firstEval = kNever;
  /// A heap of the variables whose deferred code is waiting, by the moment when it may first run.
  ArenaVector<std::pair<Moment, Variable *>> *waiting = nullptr;

  /// Its ScopeRecord, the register that holds the record, and its description for eval.
  uint32_t record = kNone;
  Reg reg = 0;
  uint32_t description = kNone;

  /// Whether a name that this scope's dynamic object has would hide `variable`, which may be null.
  bool mayHide(const Variable *variable) const {
    return !variable || variable->scope->depth < depth ||
           (variable->scope == this && variable->kind == VariableKind::OwnName);
  }

private:
  /// Only a large scope has one.
  std::pmr::unordered_map<Name *, Variable *> *index = nullptr;
};

} // namespace kiln::syntax
