//===- Eval.cpp - Compiling and running source text at run time -----------===//

#include "runtime/core/vm/Eval.h"

#include "frontend/Compile.h"
#include "frontend/bytecode/Walk.h"
#include "frontend/source/Unicode.h"
#include "runtime/core/vm/BuiltEval.h"
#include "runtime/core/vm/EvalUnits.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/StackTrace.h"

namespace kiln {
namespace {

constexpr std::string_view kEvalFileName = "<anonymous>";
/// Between the parts of an EvalText. No encoded character has this byte.
constexpr char kSeparator = '\xFF';

/// UTF-8, in which a lone surrogate is encoded as if it were a character.
std::string sourceTextOf(Runtime &rt, String *string) {
  if (!string->flatten(rt)->isTwoByte())
    return string->toUtf8(rt);
  std::string text;
  for (uint32_t i = 0; i < string->length; ++i) {
    char32_t c = string->codePointAt(i);
    if (c > 0xFFFF) {
      unicode::appendUtf8(text, c);
      ++i;
    } else {
      unicode::appendCesu8(text, c);
    }
  }
  return text;
}

CompileOptions optionsFor(Runtime &rt) {
  return {.stackLimit = rt.stackLimit, .mayGrow = !keepsAllUnits(rt.options)};
}

/// Each evaluation has template objects of its own, and so cannot share its unit.
bool mayHaveTemplateObjects(const CompileResult &result) {
  Image image = result.image();
  bool found = image.source().find('`') != std::string_view::npos;
  if (!found || result.growing != nullptr)
    return found;
  found = false;
  for (const FunctionRecord &function : image.functions())
    forEachInstruction(image, function, [&](uint32_t, Instruction instruction) {
      found |= instruction.is<insn::GetTemplate>();
    });
  return found;
}

EvalUnits &evalUnitsOf(Runtime &rt) {
  if (!rt.evalUnits)
    rt.evalUnits = new EvalUnits;
  return *rt.evalUnits;
}

/// `caller` is that of a direct eval, and otherwise null.
template <typename Compile>
Result<Unit *> findOrCompile(Runtime &rt, EvalKey key, Unit *caller, Compile compileSource) {
  if (Unit *known = evalUnitsOf(rt).find(key))
    return known;
  CompileResult result = compileSource(key.source);
  if (!result.ok())
    return throwError(rt, result.error->errorType(), String::fromUtf8(rt, result.error->message));
  bool isShared = !mayHaveTemplateObjects(result);
  Unit &unit = rt.evalUnits->create(rt, std::move(result));
  if (caller) {
    unit.host = caller->host;
    if (caller->keeper)
      unit.keep(caller->keeper);
  }
  if (isShared)
    rt.evalUnits->remember(std::move(key), unit);
  return &unit;
}

Result<Value> runTopLevel(Runtime &rt, Unit &unit, const Value *scopes = nullptr) {
  Cell *keeper = unit.keeper;
  Function *topLevel = Function::create(rt, unit.code(0), scopes);
  keepAlive(keeper);
  return call(rt, topLevel, rt.realm->globalObject());
}

template <typename Compile>
Result<Value> evaluateGlobally(Runtime &rt, std::string key, Compile compileSource) {
  return runTopLevel(
      rt, *TRY(findOrCompile(rt, {rt.realm, kNone, std::move(key)}, nullptr, compileSource)));
}

} // namespace

std::map<const Unit *, EvalText> evaluatedTexts(Runtime &rt) {
  std::map<const Unit *, EvalText> texts;
  for (const auto &[key, unit] : evalUnitsOf(rt).remembered()) {
    for (size_t start = 0; key.owner == &rt.mainRealm && start <= key.source.size();) {
      size_t end = std::min(key.source.find(kSeparator, start), key.source.size());
      texts[unit].push_back(key.source.substr(start, end - start));
      start = end + 1;
    }
  }
  return texts;
}

CompileResult compileEvalText(const EvalText &text, const CompileOptions &options) {
  return text.size() == 1 ? compile(text[0], kEvalFileName, SourceKind::Eval, options)
                          : compileFunction(text[0], text[1], text[2], kEvalFileName, options);
}

std::string keyOfEvalText(const EvalText &text) {
  return text.size() == 1 ? text[0] : text[0] + kSeparator + text[1] + kSeparator + text[2];
}

void offerEvalUnit(Runtime &rt, std::string key, Unit &unit) {
  evalUnitsOf(rt).remember({&rt.mainRealm, kNone, std::move(key)}, unit);
}

Result<Unit *> compileUnit(Runtime &rt, std::string_view source, std::string_view fileName,
                           SourceKind kind) {
  return adoptCompiledFile(rt, compile(source, fileName, kind, {.stackLimit = rt.stackLimit}));
}

Result<Unit *> adoptCompiledFile(Runtime &rt, CompileResult result) {
  if (result.ok())
    return &Unit::create(rt, (new ImageBuffer(std::move(result.buffer)))->image());
  const Diagnostic &error = *result.error;
  std::string origin =
      error.fileName + ":" + std::to_string(error.position.line) + "\n" + error.excerpt;
  Thrown thrown = throwError(rt, error.errorType(), String::fromUtf8(rt, error.message));
  setOrigin(rt, rt.pendingException, origin);
  return thrown;
}

Result<Value> callEval(Runtime &rt, Code &code, Value callee, Value receiver, Value array,
                       uint32_t environment, const Value *scopes, uint32_t scopeCount) {
  if (callee != rt.realm->value(RealmValue::Eval))
    return opCallSpread(rt, callee, receiver, array);
  Value source = array.as<Array>()->elementOrEmpty(0);
  if (!source.isString())
    return source.isEmpty() ? Value::undefined() : source;
  Unit *unit = TRY(findOrCompile(rt, {code.unit, environment, sourceTextOf(rt, source.asString())},
                                 code.unit, [&](std::string_view text) {
                                   return compileDirectEval(text, kEvalFileName, code.unit->image,
                                                            environment, optionsFor(rt));
                                 }));

  assert(unit->code(0).captureCount <= scopeCount);
  return runTopLevel(rt, *unit, scopes);
}

Result<Value> indirectEval(Runtime &rt, Value source) {
  if (!source.isString())
    return source;
  return evaluateGlobally(rt, sourceTextOf(rt, source.asString()), [&](std::string_view text) {
    return compile(text, kEvalFileName, SourceKind::Eval, optionsFor(rt));
  });
}

Result<Value> compileDynamicFunction(Runtime &rt, std::string_view keywords, String *parameters,
                                     String *body) {
  EvalText text{std::string(keywords), sourceTextOf(rt, parameters), sourceTextOf(rt, body)};
  return evaluateGlobally(rt, keyOfEvalText(text),
                          [&](auto &) { return compileEvalText(text, optionsFor(rt)); });
}

} // namespace kiln
