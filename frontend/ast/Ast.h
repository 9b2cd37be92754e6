//===- Ast.h - The syntax tree --------------------------------------------===//
//
// Nodes live in the compilation's arena. A node's position is the one that V8
// reports for it: an operator, a property's name, or else its first token.
//
// Patterns reuse the nodes of the literals that they look like: ArrayLiteral,
// ObjectLiteral, Spread for a rest element, and Assign for a default.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/ast/Scope.h"

namespace kiln::syntax {

enum class NodeKind : uint8_t {
  // Expressions
  Literal,
  RegExpLiteral,
  Template,
  TemplateObject,
  Identifier,
  Implicit,
  PrivateName,
  Super,
  ArrayLiteral,
  ObjectLiteral,
  Property,
  Spread,
  Function,
  ArrowHead,
  Class,
  Unary,
  Update,
  Binary,
  Logical,
  Conditional,
  Assign,
  Sequence,
  Member,
  Call,
  SuperCall,
  New,
  OptionalChain,
  Yield,
  Await,
  ImportCall,
  ImportMeta,
  // Statements
  Empty,
  ExpressionStatement,
  Declaration,
  Declarator,
  FunctionDeclaration,
  Block,
  If,
  Loop,
  ForEach,
  Switch,
  Case,
  Labeled,
  Jump,
  Return,
  Throw,
  Try,
  With,
};

struct Node {
  NodeKind kind;
  bool isParenthesized;
  /// The union of Variable::mask for the variables that evaluating this expression may assign.
  uint16_t assigned;
  uint32_t position;

  template <typename T> bool is() const { return kind == T::kKind; }
  template <typename T> T *as() {
    assert(is<T>());
    return static_cast<T *>(this);
  }
  /// Null if it is of another kind.
  template <typename T> T *tryAs() { return is<T>() ? static_cast<T *>(this) : nullptr; }
  bool isPattern() const {
    return kind == NodeKind::ArrayLiteral || kind == NodeKind::ObjectLiteral;
  }
};

using NodeList = std::span<Node *>;

template <NodeKind Kind> struct NodeOf : Node {
  static constexpr NodeKind kKind = Kind;
};

template <typename T, typename... Fields>
T *makeNode(Arena &arena, uint32_t position, Fields... fields) {
  return new (arena.allocateFor<T>()) T{{{T::kKind, false, 0, position}}, fields...};
}

struct Literal : NodeOf<NodeKind::Literal> {
  enum class Type : uint8_t { Undefined, Null, Boolean, Number, String, BigInt, Hole };
  Type type;
  /// Also 0 or 1 for a boolean.
  double number = 0;
  Name *text = nullptr;
};

struct RegExpLiteral : NodeOf<NodeKind::RegExpLiteral> {
  Name *pattern;
  Name *flags;
};

/// An untagged template: its nonempty strings and its substitutions, in order.
struct Template : NodeOf<NodeKind::Template> {
  NodeList parts;
};

/// The first argument of a tag: (cooked or null, raw) pairs.
struct TemplateObject : NodeOf<NodeKind::TemplateObject> {
  std::span<Name *> strings;
};

struct Identifier : NodeOf<NodeKind::Identifier> {
  Name *name;
  /// Null for a global that this source does not declare.
  Variable *variable = nullptr;
  /// The innermost scope whose dynamic object may hide the variable.
  Scope *dynamicScope = nullptr;
  /// The variable may not have been initialized when this runs.
  bool isEarly = false;
};

/// `this` or `new.target`. The resolver replaces it with an Identifier.
struct Implicit : NodeOf<NodeKind::Implicit> {
  ImplicitKind which;
};

struct PrivateName : NodeOf<NodeKind::PrivateName> {
  Name *name;
  Variable *variable = nullptr;
  /// The private name that an object must have: `variable` for a field, else the class's brand.
  Variable *key = nullptr;
  Variable *getter = nullptr;
  Variable *setter = nullptr;
};

/// The object of `super.x`.
struct Super : NodeOf<NodeKind::Super> {
  Identifier *thisValue = nullptr;
  Identifier *home = nullptr;
};

struct ArrayLiteral : NodeOf<NodeKind::ArrayLiteral> {
  NodeList elements;
  bool hasTrailingComma = false;
};

struct ObjectLiteral : NodeOf<NodeKind::ObjectLiteral> {
  /// Property and Spread nodes.
  NodeList properties;
  bool hasTrailingComma = false;
  /// Holds the object, if its methods use `super`.
  Scope *scope = nullptr;
};

/// Of an object literal or a class. A field is also a statement of its initializer function.
struct Property : NodeOf<NodeKind::Property> {
  enum class Role : uint8_t { Value, Prototype, Method, Getter, Setter, Field };
  Role role = Role::Value;
  bool isComputed = false;
  bool isStatic = false;
  /// A string Literal or a PrivateName, unless it is computed.
  Node *key = nullptr;
  /// Null for a field with no initializer.
  Node *value = nullptr;
  /// Holds a field's computed key, or a private method or accessor.
  Variable *variable = nullptr;
};

struct Spread : NodeOf<NodeKind::Spread> {
  Node *operand;
};

struct Function : NodeOf<NodeKind::Function> {
  ArenaVector<Scope *> captures;
  FunctionKind functionKind = FunctionKind::Normal;
  /// Null while it is anonymous.
  Name *name = nullptr;
  Name *displayName = nullptr;
  /// The name by which a function expression knows itself, if it may use that.
  Name *ownName = nullptr;
  /// The variable that holds a method's home object.
  Name *holderName = nullptr;
  NodeList parameters = {};
  NodeList body = {};
  Scope *scope = nullptr;
  /// The same as `scope` if the parameters are simple.
  Scope *bodyScope = nullptr;
  uint32_t end = 0;
  bool isStrict = false;
  bool isAsync = false;
  bool isGenerator = false;
  bool hasSimpleParameters = true;
  bool isDefaultConstructor = false;
  /// A constructor whose class has a field initializer function.
  bool hasFields = false;
  /// These two also count what its arrow functions and direct evals may do.
  bool mentionsArguments = false;
  bool mentionsSuper = false;

  // Filled by the resolver.
  bool runsOnce = false;
  /// Its arguments object is used for more than reading elements and the length.
  bool argumentsEscape = false;
  bool hasMappedArguments = false;
  bool hasReturn = false;
  /// A derived constructor whose only super() is sure to run, and just once.
  bool bindsThisOnce = false;
  Function *parent = nullptr;
  std::array<Variable *, kImplicitKindCount> implicits = {};
  /// The outer variables that ImplicitKind::Home and Fields are copied from.
  Variable *homeSource = nullptr;
  Variable *fieldsSource = nullptr;
  uint32_t superCallCount = 0;
  uint32_t registerVariableCount = 0;
  /// What is being resolved runs no earlier than this moment of the function. See Resolver.h.
  Moment now = 0;

  /// In the image, once a closure needs it.
  uint32_t index = kNone;

  Variable *&implicit(ImplicitKind which) { return implicits[static_cast<size_t>(which)]; }
};

inline Function *makeFunctionNode(Arena &arena, uint32_t position, FunctionKind kind) {
  auto *function = new (arena.allocateFor<Function>())
      Function{{{NodeKind::Function, false, 0, position}}, ArenaVector<Scope *>(&arena), kind};
  function->scope = function->bodyScope = arena.make<Scope>(arena, ScopeKind::Body);
  return function;
}

/// What precedes `=>`. It never reaches the tree.
struct ArrowHead : NodeOf<NodeKind::ArrowHead> {
  NodeList parameters;
  bool isAsync;
};

struct Class : NodeOf<NodeKind::Class> {
  Scope *scope;
  /// The constant by which the class knows itself, if it has a name.
  Variable *binding = nullptr;
  Node *heritage = nullptr;
  Function *constructor = nullptr;
  NodeList members = {};
  Function *instanceInitializer = nullptr;
  Function *staticInitializer = nullptr;
};

struct Unary : NodeOf<NodeKind::Unary> {
  TokenKind op;
  Node *operand;
};

struct Update : NodeOf<NodeKind::Update> {
  TokenKind op;
  bool isPrefix;
  Node *target;
};

struct Binary : NodeOf<NodeKind::Binary> {
  TokenKind op;
  Node *left;
  Node *right;
};

struct Logical : NodeOf<NodeKind::Logical> {
  TokenKind op;
  NodeList operands;
};

struct Conditional : NodeOf<NodeKind::Conditional> {
  Node *test;
  Node *consequent;
  Node *alternate;
};

struct Assign : NodeOf<NodeKind::Assign> {
  /// TokenKind::Assign, or the binary or logical operator of a compound assignment.
  TokenKind op;
  Node *target;
  Node *value;
};

struct Sequence : NodeOf<NodeKind::Sequence> {
  NodeList operands;
};

struct Member : NodeOf<NodeKind::Member> {
  Node *object;
  /// A string Literal for `a.b`.
  Node *key;
  bool isOptional = false;
  /// For `namespace.name`: an import that holds the same value.
  Identifier *import = nullptr;
};

/// Also a tagged template.
struct Call : NodeOf<NodeKind::Call> {
  Node *callee;
  NodeList arguments;
  bool isOptional = false;
  bool isDirectEval = false;
  /// For a direct eval: its Permissions.
  uint8_t permissions = 0;
};

struct SuperCall : NodeOf<NodeKind::SuperCall> {
  NodeList arguments;
  /// The constructor that it belongs to.
  Function *function = nullptr;
  /// It is a whole statement, directly in the constructor's body.
  bool isUnconditional = false;
};

struct New : NodeOf<NodeKind::New> {
  Node *callee;
  NodeList arguments;
};

/// The extent that a `?.` inside it skips.
struct OptionalChain : NodeOf<NodeKind::OptionalChain> {
  Node *chain;
};

struct Yield : NodeOf<NodeKind::Yield> {
  Node *operand;
  bool delegates;
};

struct Await : NodeOf<NodeKind::Await> {
  Node *operand;
};

struct ImportCall : NodeOf<NodeKind::ImportCall> {
  Node *specifier;
  Node *options;
};

struct ImportMeta : NodeOf<NodeKind::ImportMeta> {};

struct Empty : NodeOf<NodeKind::Empty> {};

struct ExpressionStatement : NodeOf<NodeKind::ExpressionStatement> {
  Node *expression;
};

/// Also a class declaration.
struct Declaration : NodeOf<NodeKind::Declaration> {
  VariableKind variableKind;
  NodeList declarators;
};

struct Declarator : NodeOf<NodeKind::Declarator> {
  Node *target;
  /// May be null.
  Node *value;
  /// False for a `var` that only assigns.
  bool initializes = false;
};

/// Its scope makes the function on entry.
struct FunctionDeclaration : NodeOf<NodeKind::FunctionDeclaration> {
  Function *function;
  Variable *variable;
  /// The `var` that a function in a sloppy block is copied to here (Annex B), or null.
  Variable *hoistedCopy = nullptr;

  /// Of the functions that share a name, only the last is made.
  bool isSuperseded() const { return variable->function != function; }
};

struct Block : NodeOf<NodeKind::Block> {
  Scope *scope;
  NodeList body;
};

struct If : NodeOf<NodeKind::If> {
  Node *test;
  Node *consequent;
  Node *alternate = nullptr;
};

/// `for (;;)`, `while` and `do`. All but the body may be null.
struct Loop : NodeOf<NodeKind::Loop> {
  Scope *scope = nullptr;
  Node *start = nullptr;
  Node *test = nullptr;
  Node *update = nullptr;
  Node *body = nullptr;
  bool testsLast = false;
  bool maySuspend = false;
};

struct ForEach : NodeOf<NodeKind::ForEach> {
  enum class Form : uint8_t { In, Of, AwaitOf };
  Form form;
  Scope *scope;
  /// A Declaration of one target, or an assignment target.
  Node *head;
  Node *subject = nullptr;
  Node *body = nullptr;
  /// Where the subject sees the loop's variables, uninitialized.
  Scope *subjectScope = nullptr;
  bool maySuspend = false;
};

struct Switch : NodeOf<NodeKind::Switch> {
  Node *subject;
  Scope *scope = nullptr;
  NodeList cases = {};
};

struct Case : NodeOf<NodeKind::Case> {
  /// Null for `default`.
  Node *test;
  NodeList body;
};

struct Labeled : NodeOf<NodeKind::Labeled> {
  Node *body = nullptr;
};

struct Jump : NodeOf<NodeKind::Jump> {
  Node *target;
  bool isContinue;
};

struct Return : NodeOf<NodeKind::Return> {
  /// May be null.
  Node *value;
};

struct Throw : NodeOf<NodeKind::Throw> {
  Node *value;
};

struct Try : NodeOf<NodeKind::Try> {
  Node *body;
  Scope *catchScope = nullptr;
  Node *catchTarget = nullptr;
  Node *catchBody = nullptr;
  Node *finalizer = nullptr;
};

struct With : NodeOf<NodeKind::With> {
  Node *object;
  Scope *scope;
  Node *body;
};

/// The operand that a chain such as `a.b().c + d + e` grows from, or null. Chains can be too long
/// for recursion, so walks follow this link in a loop.
inline Node **chainedOperand(Node *node) {
  switch (node->kind) {
  case NodeKind::Binary:
    return &node->as<Binary>()->left;
  case NodeKind::Member:
    return &node->as<Member>()->object;
  case NodeKind::Call:
    return &node->as<Call>()->callee;
  default:
    return nullptr;
  }
}

/// Whether the expression's form rules out an object.
inline bool givesPrimitive(const Node *node) {
  return node->is<Literal>() || node->is<Binary>() || node->is<Unary>() || node->is<Update>() ||
         node->is<Template>();
}

/// The text of a string literal; else null.
inline Name *stringValue(Node *node) {
  auto *literal = node->tryAs<Literal>();
  return literal && literal->type == Literal::Type::String ? literal->text : nullptr;
}

inline bool isNamed(Node *node, std::string_view name) {
  return node->is<Identifier>() && node->as<Identifier>()->name->text == name;
}

/// The `f` of `f`, `a.f` or `(0, a.f)`; else empty.
inline std::string_view lastNameOf(Node *node) {
  if (auto *sequence = node->tryAs<Sequence>())
    node = sequence->operands.back();
  Name *name = node->is<Identifier>() ? node->as<Identifier>()->name
               : node->is<Member>()   ? stringValue(node->as<Member>()->key)
                                      : nullptr;
  return name ? name->text : "";
}

/// The function, or the constructor of the class, that `node` defines; else null.
inline Function *definedFunction(Node *node) {
  return node->is<Class>() ? node->as<Class>()->constructor : node->tryAs<Function>();
}

/// Calls `visit` with each Identifier that a binding pattern declares.
template <typename Visit> void forEachBoundName(Node *node, Visit &&visit) {
  switch (node->kind) {
  case NodeKind::Identifier:
    return visit(node->as<Identifier>());
  case NodeKind::Assign:
    return forEachBoundName(node->as<Assign>()->target, visit);
  case NodeKind::Spread:
    return forEachBoundName(node->as<Spread>()->operand, visit);
  case NodeKind::Property:
    return forEachBoundName(node->as<Property>()->value, visit);
  case NodeKind::ArrayLiteral:
    for (Node *element : node->as<ArrayLiteral>()->elements)
      forEachBoundName(element, visit);
    return;
  case NodeKind::ObjectLiteral:
    for (Node *property : node->as<ObjectLiteral>()->properties)
      forEachBoundName(property, visit);
    return;
  default:
    return;
  }
}

} // namespace kiln::syntax
