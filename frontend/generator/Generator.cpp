//===- Generator.cpp - Registers, and the start and end of a function -----===//

#include "frontend/generator/Generator.h"

namespace kiln::syntax {

ImageBuffer generateImage(Compilation &compilation, Program &program, std::string_view fileName) {
  ImageBuilder image(compilation, program);
  image.function(program.topLevel);
  Function *initializer = nullptr;
  if (compilation.kind == SourceKind::Module) {
    initializer = makeFunctionNode(compilation.arena, 0, FunctionKind::Arrow);
    initializer->parent = program.topLevel;
    initializer->isStrict = true;
    image.setModuleInitializer(initializer);
  }
  for (uint32_t index = 0; Function *function = image.functionAt(index); ++index) {
    Generator generator(compilation, program, image, function);
    if (function == initializer)
      generator.generateModuleInitializer();
    else
      generator.generate();
    if (compilation.failure)
      return {};
  }
  return image.finish(fileName);
}

Generator::Generator(Compilation &compilation, Program &program, ImageBuilder &image,
                     Function *function)
    : compilation(compilation), program(program), image(image), function(function),
      code(image, function->position) {
  registers.reserve(32);
}

Reg Generator::newRegister(uint32_t flags) {
  if (registers.size() == kNoReg) {
    compilation.fail(function->position, "The function needs too many registers", {},
                     Diagnostic::Kind::Limit);
    return 0;
  }
  registers.push_back(flags);
  registerCount = std::max(registerCount, registers.size());
  return registers.size() - 1;
}

RegRange Generator::newRange(size_t count) {
  RegRange range{count == 0 ? Reg{0} : static_cast<Reg>(registers.size()),
                 static_cast<uint16_t>(count)};
  for (size_t i = 0; i < count; ++i)
    newTemporary();
  if (compilation.failure)
    range.first = 0;
  return range;
}

Reg Generator::copyOf(Reg value) {
  Reg copy = newTemporary();
  code.move(copy, value);
  return copy;
}

Reg Generator::loadUndefined() {
  Reg value = newTemporary();
  code.emit<insn::LoadUndefined>(value);
  return value;
}

/// `dst` may be kNoReg.
void Generator::callIntrinsic(Reg dst, Intrinsic intrinsic, std::initializer_list<Reg> arguments) {
  Temporaries temporaries(*this);
  RegRange range{*arguments.begin(), 1};
  if (arguments.size() > 1) {
    range = newRange(arguments.size());
    for (Reg next = range.first; Reg argument : arguments)
      code.move(next++, argument);
  }
  code.emit<insn::CallIntrinsic>(dst == kNoReg ? newTemporary() : dst, intrinsic, range);
}

void Generator::throwError(ErrorType type, std::string_view message) {
  code.emit<insn::ThrowError>(type, image.string(message));
}

void Generator::generate() {
  bool isTopLevel = function == program.topLevel;
  placeParameters();
  if (isTopLevel &&
      (compilation.kind == SourceKind::Script || compilation.kind == SourceKind::Eval))
    completion = newPinned();
  if (function->isAsync || function->isGenerator)
    beginCoroutine();

  if (function->isAsync && !function->isGenerator) {
    code.emit<insn::NewCoroutine>(coroutine);
    tryCatch([&] { emitBody(); },
             [&](Reg exception) {
               callIntrinsic(exception, Intrinsic::AsyncReject, {coroutine, exception});
               code.emit<insn::Return>(exception);
             });
  } else {
    emitBody();
  }
  finish();
}

void Generator::generateModuleInitializer() {
  emitHoistedFunctions(program.topLevel->scope);
  code.emit<insn::Return>(loadUndefined());
  finish();
}

/// A parameter that is a plain variable stays in the register where it arrives.
void Generator::placeParameters() {
  for (Node *parameter : function->parameters) {
    if (parameter->is<Spread>())
      break;
    Node *target = parameter->is<Assign>() ? parameter->as<Assign>()->target : parameter;
    Variable *variable = function->hasSimpleParameters ? function->scope->variables[parameterCount]
                         : target->is<Identifier>()    ? target->as<Identifier>()->variable
                                                       : nullptr;
    bool stays = variable && variable->storage == Storage::Register && !variable->isUsedEarly;
    Reg reg = newPinned(stays && variable->isReassigned ? variable->mask : 0);
    if (stays)
      variable->slot = reg;
    ++parameterCount;
  }
}

void Generator::emitImplicits() {
  bool isGlobalCode = completion != kNoReg;
  if (function->functionKind != FunctionKind::DerivedConstructor)
    initializeWith(function->implicit(ImplicitKind::This), [&](Reg dst) {
      if (function == program.topLevel && compilation.kind == SourceKind::Module)
        return code.emit<insn::LoadUndefined>(dst);
      code.emit<insn::LoadThis>(dst);
      if (!function->isStrict || isGlobalCode)
        code.emit<insn::CoerceThis>(dst, dst);
    });
  initializeWith(function->implicit(ImplicitKind::NewTarget),
                 [&](Reg dst) { code.emit<insn::LoadNewTarget>(dst); });
  initializeWith(function->implicit(ImplicitKind::Arguments), [&](Reg dst) {
    if (function->hasMappedArguments)
      code.emit<insn::NewMappedArguments>(dst, function->scope->reg);
    else
      code.emit<insn::NewArguments>(dst);
  });
  Variable *self = function->ownName ? function->scope->find(function->ownName) : nullptr;
  for (Variable *callee : {function->implicit(ImplicitKind::Callee),
                           self && self->kind == VariableKind::OwnName ? self : nullptr})
    initializeWith(callee, [&](Reg dst) { code.emit<insn::LoadCallee>(dst); });
  initializeWith(function->implicit(ImplicitKind::Home),
                 [&](Reg dst) { loadVariable(function->homeSource, dst); });
  initializeWith(function->implicit(ImplicitKind::Fields), [&](Reg dst) {
    if (function->fieldsSource)
      loadVariable(function->fieldsSource, dst);
    else
      code.emit<insn::LoadUndefined>(dst);
  });
}

void Generator::emitParameters() {
  for (Reg reg = 0; Node *parameter : function->parameters) {
    Temporaries temporaries(*this);
    if (function->hasSimpleParameters) {
      storeVariable(function->scope->variables[reg], reg);
    } else if (auto *rest = parameter->tryAs<Spread>()) {
      assignTo(rest->operand, Store::Initialize,
               [&](Reg dst) { code.at(rest->position).emit<insn::NewRestArray>(dst, reg); });
    } else if (auto *withDefault = parameter->tryAs<Assign>()) {
      emitDefault(withDefault, reg);
      assignFrom(withDefault->target, Store::Initialize, reg);
    } else {
      assignFrom(parameter, Store::Initialize, reg);
    }
    ++reg;
  }
  if (function->hasSimpleParameters)
    return;

  enterScope(function->bodyScope);
  for (Variable *variable : function->bodyScope->variables) {
    if (variable->kind != VariableKind::Var)
      continue;
    Variable *hidden = function->scope->find(variable->name);
    if (hidden && hidden->kind != VariableKind::OwnName)
      initializeWith(variable, [&](Reg dst) { loadVariable(hidden, dst); });
    else if (variable->storage == Storage::Register && variable->isUsedEarly)
      code.emit<insn::LoadUndefined>(variable->slot);
  }
}

static GlobalDeclaration globalDeclarationOf(const Variable &variable) {
  if (variable.kind == VariableKind::Var)
    return variable.isOnlyHoistedCopy ? GlobalDeclaration::BlockFunction : GlobalDeclaration::Var;
  if (variable.kind == VariableKind::Function)
    return GlobalDeclaration::Function;
  return variable.kind == VariableKind::Const ? GlobalDeclaration::Const : GlobalDeclaration::Let;
}

/// Declares what a script or sloppy eval code adds to the world outside it.
void Generator::declareGlobals() {
  bool isEval = compilation.kind == SourceKind::Eval;
  std::vector<uint32_t> declarations;
  for (Variable *variable :
       isEval ? std::span(program.leakedVariables) : std::span(function->scope->variables)) {
    if (variable->storage == Storage::Global)
      declarations.insert(
          declarations.end(),
          {image.string(variable->name), static_cast<uint32_t>(globalDeclarationOf(*variable))});
    if (variable->storage != Storage::DynamicObject)
      continue;
    Temporaries temporaries(*this);
    Label exists = code.newLabel();
    Reg has = newTemporary();
    code.emit<insn::WithHas>(has, variableValue(variable->scope->dynamicObject),
                             image.string(variable->name));
    emitJumpIf(has, true, exists);
    storeVariable(variable, loadUndefined());
    code.bind(exists);
  }
  if (!declarations.empty())
    code.emit<insn::DeclareGlobals>(image.addList(declarations), isEval);
}

void Generator::emitBody() {
  bool isTopLevel = function == program.topLevel;
  enterScope(function->scope);
  emitImplicits();
  if (function->functionKind == FunctionKind::BaseConstructor && function->hasFields) {
    Temporaries temporaries(*this);
    emitFieldInitialization(function, variableValue(function->implicit(ImplicitKind::This)));
  }
  emitParameters();
  if (completion != kNoReg)
    declareGlobals();
  if (!isTopLevel || compilation.kind != SourceKind::Module)
    emitHoistedFunctions(function->bodyScope);
  if (function->isGenerator) {
    Temporaries temporaries(*this);
    code.at(function->position).emit<insn::NewCoroutine>(coroutine);
    emitYield(SuspendKind::Start, coroutine, newTemporary());
  }
  withResources(function->bodyScope, [&] { emitStatements(function->body); });
  code.at(std::max(function->end, 1U) - 1);
  emitReturn(completion);
}

void Generator::finish() {
  FunctionRecord record = image.outline(*function);
  record.registerCount = registerCount;
  record.parameterCount = parameterCount;
  code.finish(record);
  // A growing image goes on after a failure, with this function left as it was.
  image.define(*function, compilation.failure ? image.outline(*function) : record);
}

} // namespace kiln::syntax
