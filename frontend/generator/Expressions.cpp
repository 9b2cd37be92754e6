//===- Expressions.cpp - Operators, conditions and chains -----------------===//

#include "frontend/bytecode/TypeOfNames.h"
#include "frontend/generator/Generator.h"
#include "frontend/resolver/Fold.h"

#include <utility>

namespace kiln::syntax {
namespace {

bool isEquality(TokenKind op) { return precedenceOf(op) == precedenceOf(TokenKind::Equal); }
bool isNegated(TokenKind op) {
  return op == TokenKind::NotEqual || op == TokenKind::StrictNotEqual;
}
TokenKind withoutNegation(TokenKind op) {
  return op == TokenKind::NotEqual         ? TokenKind::Equal
         : op == TokenKind::StrictNotEqual ? TokenKind::StrictEqual
                                           : op;
}

Opcode opcodeOf(TokenKind op) {
  switch (op) {
#define KILN_MAP(Token, Instruction)                                                               \
  case TokenKind::Token:                                                                           \
    return Opcode::Instruction;
    KILN_MAP(Plus, Add)
    KILN_MAP(Minus, Sub)
    KILN_MAP(Star, Mul)
    KILN_MAP(Slash, Div)
    KILN_MAP(Percent, Mod)
    KILN_MAP(Power, Pow)
    KILN_MAP(BitAnd, BitAnd)
    KILN_MAP(BitOr, BitOr)
    KILN_MAP(BitXor, BitXor)
    KILN_MAP(Shl, Shl)
    KILN_MAP(Sar, Sar)
    KILN_MAP(Shr, Shr)
    KILN_MAP(Equal, LooseEqual)
    KILN_MAP(StrictEqual, StrictEqual)
    KILN_MAP(Less, Less)
    KILN_MAP(LessEqual, LessEqual)
    KILN_MAP(Greater, Greater)
    KILN_MAP(GreaterEqual, GreaterEqual)
    KILN_MAP(InstanceOf, InstanceOf)
#undef KILN_MAP
  default:
    assert(op == TokenKind::In);
    return Opcode::HasProperty;
  }
}

struct TypeTest {
  Node *operand;
  TypeName type;
};

/// Recognizes `typeof x === "type"`, with any equality operator and either way round.
std::optional<TypeTest> asTypeTest(Binary *node) {
  if (!isEquality(node->op))
    return std::nullopt;
  for (auto [first, second] : {std::pair(node->left, node->right), {node->right, node->left}}) {
    auto *unary = first->tryAs<Unary>();
    Name *name = stringValue(second);
    if (!unary || unary->op != TokenKind::TypeOf || !name)
      continue;
    if (const auto *found = std::ranges::find(kTypeOfNames, name->text);
        found != std::end(kTypeOfNames))
      return TypeTest{unary->operand, static_cast<TypeName>(found - kTypeOfNames)};
  }
  return std::nullopt;
}

} // namespace

void Generator::emitInto(Node *node, Reg dst) {
  uint32_t start = code.size();
  emitByKind(node, dst);
  noteResult(node, start, dst);
}

void Generator::emitByKind(Node *node, Reg dst) {
  if (!compilation.hasStackRoom(node->position))
    return;
  Temporaries temporaries(*this);
  if (linkedOperand(node))
    return emitChain(node, dst);
  switch (node->kind) {
  case NodeKind::Literal:
    return emitLiteral(*node->as<Literal>(), dst);
  case NodeKind::RegExpLiteral:
    return code.at(node->position)
        .emit<insn::NewRegExp>(dst, image.string(node->as<RegExpLiteral>()->pattern),
                               image.string(node->as<RegExpLiteral>()->flags));
  case NodeKind::Template:
    return emitTemplate(node->as<Template>(), dst);
  case NodeKind::TemplateObject:
    return emitTemplateObject(node->as<TemplateObject>(), dst);
  case NodeKind::Identifier:
  case NodeKind::Member:
    return load(prepare(node, 0), dst);
  case NodeKind::ArrayLiteral:
    return emitArray(node->position, node->as<ArrayLiteral>()->elements, dst);
  case NodeKind::ObjectLiteral:
    return emitObject(node->as<ObjectLiteral>(), dst);
  case NodeKind::Function:
    return emitClosure(node->as<Function>(), dst);
  case NodeKind::Class:
    return emitClass(node->as<Class>(), dst);
  case NodeKind::Unary:
    return emitUnary(node->as<Unary>(), dst);
  case NodeKind::Update:
    return emitUpdate(node->as<Update>(), dst);
  case NodeKind::Binary:
    return emitBinary(node->as<Binary>(), node->as<Binary>()->op, dst);
  case NodeKind::Logical:
    return emitLogical(node->as<Logical>(), dst);
  case NodeKind::Conditional:
    return emitChoice(node->as<Conditional>(), [&](Node *arm) { emitInto(arm, dst); });
  case NodeKind::Assign:
    return code.move(dst, emitAssign(node->as<Assign>()));
  case NodeKind::Sequence: {
    NodeList operands = node->as<Sequence>()->operands;
    for (Node *operand : operands.first(operands.size() - 1))
      emitEffect(operand);
    return emitInto(operands.back(), dst);
  }
  case NodeKind::Call:
    return emitSpecialCall(node->as<Call>(), dst);
  case NodeKind::SuperCall:
    return emitSuperCall(node->as<SuperCall>(), dst);
  case NodeKind::New: {
    Reg callee = emitValue(node->as<New>()->callee, node->assigned, dst);
    return emitConstruct(node->position, callee, callee, node->as<New>()->arguments, dst);
  }
  case NodeKind::OptionalChain:
    return emitOptionalChain([&] { emitInto(node->as<OptionalChain>()->chain, dst); },
                             [&] { code.emit<insn::LoadUndefined>(dst); });
  case NodeKind::Yield:
    return emitYieldExpression(node->as<Yield>(), dst);
  case NodeKind::Await: {
    Reg value = emitValue(node->as<Await>()->operand, 0, dst);
    code.at(node->position);
    return emitAwait(value, dst);
  }
  case NodeKind::ImportCall:
    return emitUnitIntrinsic(dst, Intrinsic::ImportModule, 2, [&](Reg first) {
      emitInto(node->as<ImportCall>()->specifier, first);
      emitInto(node->as<ImportCall>()->options, first + 1);
      code.at(node->position);
    });
  case NodeKind::ImportMeta:
    return emitUnitIntrinsic(dst, Intrinsic::ImportMeta, 0, [](Reg) {});
  default:
    assert(false && "not an expression");
  }
}

/// Gives a register that keeps the value while code that assigns `assignedLater` runs. It is the
/// register of a variable where possible; else `spare` if that is free to use, or a temporary.
Reg Generator::emitValue(Node *node, uint16_t assignedLater, Reg spare) {
  auto *identifier = node->tryAs<Identifier>();
  Reg value = kNoReg;
  if (identifier && !identifier->dynamicScope && identifier->variable &&
      identifier->variable->storage == Storage::Register) {
    value = identifier->variable->slot;
    checkInitialized(identifier, value);
  } else if (node->is<Assign>() || node->is<Update>()) {
    bool givesTarget = node->is<Assign>() || node->as<Update>()->isPrefix;
    Node *target = node->is<Assign>() ? node->as<Assign>()->target : node->as<Update>()->target;
    value = givesTarget ? plainRegister(target, Store::Assign) : kNoReg;
    if (value != kNoReg)
      emitEffect(node);
  }
  if (value != kNoReg) {
    noteResult(node, code.size(), value);
    return (registers[value] & assignedLater) != 0 ? copyOf(value) : value;
  }
  value = spare != kNoReg ? scratch(spare) : newTemporary();
  emitInto(node, value);
  return value;
}

void Generator::emitEffect(Node *node) {
  if (!compilation.hasStackRoom(node->position))
    return;
  Temporaries temporaries(*this);
  switch (node->kind) {
  case NodeKind::Literal:
    return;
  case NodeKind::Assign:
    emitAssign(node->as<Assign>());
    return;
  case NodeKind::Update:
    return emitUpdate(node->as<Update>(), kNoReg);
  case NodeKind::Sequence:
    for (Node *operand : node->as<Sequence>()->operands)
      emitEffect(operand);
    return;
  case NodeKind::Conditional:
    return emitChoice(node->as<Conditional>(), [&](Node *arm) { emitEffect(arm); });
  case NodeKind::Logical: {
    auto *logical = node->as<Logical>();
    if (logical->op == TokenKind::Coalesce)
      break;
    Label done = code.newLabel();
    for (Node *operand : logical->operands.first(logical->operands.size() - 1))
      emitBranch(operand, logical->op == TokenKind::Or, done);
    emitEffect(logical->operands.back());
    return code.bind(done);
  }
  default:
    break;
  }
  emitValue(node);
}

void Generator::emitJumpIf(Reg value, bool when, Label target) {
  code.emitAs<insn::JumpIfTrue>(when ? Opcode::JumpIfTrue : Opcode::JumpIfFalse, value, target);
}

/// Jumps if the truth of `node` is `when`.
void Generator::emitBranch(Node *node, bool when, Label target) {
  if (!compilation.hasStackRoom(node->position))
    return;
  Temporaries temporaries(*this);
  if (const Literal *literal = knownValue(node))
    return isTruthy(*literal) == when ? code.jump(target) : void();
  if (auto *unary = node->tryAs<Unary>(); unary && unary->op == TokenKind::Not)
    return emitBranch(unary->operand, !when, target);
  if (auto *logical = node->tryAs<Logical>(); logical && logical->op != TokenKind::Coalesce)
    return emitLogicalBranch(logical, when, target);
  if (auto *binary = node->tryAs<Binary>(); binary && isEquality(binary->op))
    return emitEqualityBranch(binary, when != isNegated(binary->op), target);
  emitJumpIf(emitValue(node), when, target);
}

void Generator::emitEqualityBranch(Binary *node, bool whenEqual, Label target) {
  TokenKind op = withoutNegation(node->op);
  for (auto [operand, other] : {std::pair(node->left, node->right), {node->right, node->left}}) {
    auto *literal = other->tryAs<Literal>();
    if (literal && op == TokenKind::Equal && isNullish(*literal))
      return code.emitAs<insn::JumpIfNullish>(
          whenEqual ? Opcode::JumpIfNullish : Opcode::JumpIfNotNullish, emitValue(operand), target);
    if (literal && literal->type == Literal::Type::Undefined && !whenEqual)
      return code.emit<insn::JumpIfNotUndefined>(emitValue(operand), target);
  }
  Reg isEqual = newTemporary();
  emitBinary(node, op, isEqual);
  emitJumpIf(isEqual, whenEqual, target);
}

void Generator::emitLogicalBranch(Logical *node, bool when, Label target) {
  bool decidesWhen = node->op == TokenKind::Or;
  Label skip = code.newLabel();
  for (Node *operand : node->operands.first(node->operands.size() - 1))
    emitBranch(operand, decidesWhen, decidesWhen == when ? target : skip);
  emitBranch(node->operands.back(), when, target);
  code.bind(skip);
}

/// Jumps if `value` decides the logical operator.
void Generator::emitShortCircuit(TokenKind op, Reg value, Label target) {
  if (op == TokenKind::Coalesce)
    code.emit<insn::JumpIfNotNullish>(value, target);
  else
    emitJumpIf(value, op == TokenKind::Or, target);
}

void Generator::emitLiteral(const Literal &literal, Reg dst) {
  switch (literal.type) {
  case Literal::Type::Undefined:
    return code.emit<insn::LoadUndefined>(dst);
  case Literal::Type::Null:
    return code.emit<insn::LoadNull>(dst);
  case Literal::Type::Hole:
    return code.emit<insn::LoadEmpty>(dst);
  case Literal::Type::Boolean:
    return code.emit<insn::LoadBool>(dst, literal.number != 0);
  case Literal::Type::String:
    return code.emit<insn::LoadString>(dst, image.string(literal.text));
  case Literal::Type::BigInt:
    return code.emit<insn::LoadBigInt>(dst, image.string(literal.text));
  case Literal::Type::Number:
    if (std::optional<int32_t> value = int32Value(literal))
      return code.emit<insn::LoadInt>(dst, *value);
    return code.emit<insn::LoadNumber>(dst, literal.number);
  }
}

Reg Generator::emitTypeofOperand(Node *operand) {
  auto *identifier = operand->tryAs<Identifier>();
  if (!identifier || (identifier->variable && identifier->variable->storage != Storage::Global))
    return emitValue(operand);
  Reg value = newTemporary();
  loadIdentifier(prepare(identifier, 0), value, /*forTypeof=*/true);
  return value;
}

void Generator::emitUnary(Unary *node, Reg dst) {
  auto apply = [&](Opcode opcode, Reg operand) {
    code.at(node->position).emitAs<insn::Not>(opcode, dst, operand);
  };
  switch (node->op) {
  case TokenKind::Delete:
    return emitDelete(node->operand, dst);
  case TokenKind::Void:
    emitEffect(node->operand);
    return code.emit<insn::LoadUndefined>(dst);
  case TokenKind::TypeOf:
    return apply(Opcode::TypeOf, emitTypeofOperand(node->operand));
  default:
    return apply(node->op == TokenKind::Plus    ? Opcode::ToNumber
                 : node->op == TokenKind::Minus ? Opcode::Negate
                 : node->op == TokenKind::Not   ? Opcode::Not
                                                : Opcode::BitNot,
                 emitValue(node->operand, 0, dst));
  }
}

/// Applies `op` to the operands of `node`, outside a chain.
void Generator::emitBinary(Binary *node, TokenKind op, Reg dst) {
  if (std::optional<TypeTest> test = asTypeTest(node)) {
    Reg operand = emitTypeofOperand(test->operand);
    code.at(node->position).emit<insn::TypeOfIs>(dst, operand, test->type);
    return isNegated(op) ? code.emit<insn::Not>(dst, dst) : void();
  }
  auto *privateName = node->left->tryAs<PrivateName>();
  Reg left = privateName ? variableValue(privateName->key)
                         : emitValue(node->left, node->right->assigned, dst);
  Reg right = emitValue(node->right);
  code.at(node->position);
  emitOperator(op, dst, left, right);
}

void Generator::emitOperator(TokenKind op, Reg dst, Reg left, Reg right) {
  code.emitAs<insn::Add>(opcodeOf(withoutNegation(op)), dst, left, right);
  if (isNegated(op))
    code.emit<insn::Not>(dst, dst);
}

void Generator::emitLogical(Logical *node, Reg dst) {
  Reg result = scratch(dst);
  Label done = code.newLabel();
  for (Node *operand : node->operands.first(node->operands.size() - 1)) {
    auto *literal = operand->tryAs<Literal>();
    if (!literal) {
      emitInto(operand, result);
      emitShortCircuit(node->op, result, done);
    } else if (node->op == TokenKind::Coalesce
                   ? !isNullish(*literal)
                   : isTruthy(*literal) == (node->op == TokenKind::Or)) {
      emitLiteral(*literal, result);
      code.jump(done);
    }
  }
  emitInto(node->operands.back(), result);
  code.bind(done);
  code.move(dst, result);
}

void Generator::emitChoice(Conditional *node, const std::function<void(Node *)> &emitArm) {
  Label otherwise = code.newLabel();
  Label done = code.newLabel();
  emitBranch(node->test, false, otherwise);
  emitArm(node->consequent);
  code.jump(done);
  code.bind(otherwise);
  emitArm(node->alternate);
  code.bind(done);
}

/// The operand whose value alone `node` goes on from, or null if `node` is no link of a chain. For
/// a method call, that is the receiver.
Node *Generator::linkedOperand(Node *node) const {
  if (auto *binary = node->tryAs<Binary>())
    return binary->left->is<PrivateName>() || asTypeTest(binary) ? nullptr : binary->left;
  if (auto *call = node->tryAs<Call>()) {
    if (!call->callee->is<Member>())
      return isSpecialCallee(call) ? nullptr : call->callee;
    node = call->callee;
  }
  auto *member = node->tryAs<Member>();
  return member && !member->object->is<Super>() ? member->object : nullptr;
}

void Generator::emitChain(Node *node, Reg dst) {
  size_t base = links.size();
  for (; Node *operand = linkedOperand(node); node = operand)
    links.push_back(node);
  Reg partial = links.size() - base > 1 ? scratch(dst) : dst;
  Reg value = emitValue(node, links.back()->assigned, partial);
  while (links.size() > base) {
    Node *link = links.back();
    links.pop_back();
    Reg result = links.size() == base ? dst : partial;
    uint32_t start = code.size();
    emitLink(link, value, result);
    noteResult(link, start, result);
    value = result;
  }
}

void Generator::emitLink(Node *link, Reg operand, Reg dst) {
  Temporaries temporaries(*this);
  if (auto *binary = link->tryAs<Binary>()) {
    Reg right = emitValue(binary->right);
    code.at(link->position);
    return emitOperator(binary->op, dst, operand, right);
  }
  if (auto *member = link->tryAs<Member>())
    return load(prepareMember(member, operand, 0), dst);
  auto *call = link->as<Call>();
  if (!call->callee->is<Member>())
    return emitCall(call, operand, kNoReg, dst);
  Reg method = newTemporary();
  uint32_t start = code.size();
  emitLink(call->callee, operand, method);
  noteResult(call->callee, start, method);
  emitCall(call, method, operand, dst);
}

void Generator::emitOptionalChain(const Emit &emitLinks, const Emit &emitSkipped) {
  Label outer = std::exchange(optionalExit, code.newLabel());
  Label done = code.newLabel();
  emitLinks();
  code.jump(done);
  code.bind(std::exchange(optionalExit, outer));
  emitSkipped();
  code.bind(done);
}

void Generator::skipIfNullish(bool isOptional, Reg value) {
  if (isOptional)
    code.emit<insn::JumpIfNullish>(value, optionalExit);
}

} // namespace kiln::syntax
