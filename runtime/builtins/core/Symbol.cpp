//===- Symbol.cpp - The Symbol function and its prototype -----------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/ThisPrimitive.h"
#include "runtime/builtins/core/Core.h"

namespace kiln {
namespace {

Result<Symbol *> thisSymbol(Runtime &rt, Value self, const char *method) {
  return TRY(thisPrimitive<&Value::isSymbol>(rt, self, "Symbol", method)).asSymbol();
}

} // namespace

KILN_CONSTRUCTOR("Symbol", 0, NoneOnPrimitives)
Result<Symbol *> symbolConstructor(Runtime &rt, NewTarget newTarget, Value description) {
  if (!newTarget.isUndefined())
    return throwTypeError(rt, "Symbol is not a constructor");
  return Symbol::create(rt, description.isUndefined() ? nullptr : TRY(toString(rt, description)));
}

KILN_METHOD("Symbol", "for", 1, NoneOnPrimitives)
Result<Symbol *> symbolFor(Runtime &rt, Value description) {
  String *text = TRY(toString(rt, description));
  Object *&registry = agentOf(rt).roots.symbolRegistry;
  if (!registry)
    registry = Object::create(rt, nullptr);
  PropertyKey key = keyFromString(rt, text);
  if (Value known = must(registry->get(rt, key)); known.isSymbol())
    return known.asSymbol();
  Symbol *symbol = Symbol::create(rt, text, Symbol::kRegistered);
  must(registry->createDataProperty(rt, key, symbol));
  return symbol;
}

KILN_METHOD("Symbol", "keyFor", 1, StringOrUndefined, None)
Result<Value> symbolKeyFor(Runtime &rt, Value value) {
  if (!value.isSymbol())
    return throwTypeError(rt, "{} is not a symbol", value);
  return value.asSymbol()->isRegistered() ? value.asSymbol()->description : Value::undefined();
}

KILN_SET_UP("Symbol")
void setUpSymbol(Runtime &rt, Object *constructor) {
  auto define = [&](std::string_view name, Symbol *symbol) {
    if (!symbol->isPrivate())
      constructor->defineDirect(rt, keyOf(rt, name), symbol, attribute::kNone);
  };
#define KILN_SYMBOL(identifier, ...) define(#identifier, symbols::identifier.symbol());
#include "runtime/core/string/WellKnown.def"
}

KILN_METHOD("Symbol.prototype", "toString", 0, None)
Result<String *> symbolToString(Runtime &rt, This self) {
  return symbolDescriptiveString(rt, TRY(thisSymbol(rt, self, "toString")));
}

KILN_METHOD("Symbol.prototype", "valueOf", 0, None)
KILN_METHOD("Symbol.prototype", "@@toPrimitive", 1, None)
Result<Symbol *> symbolValueOf(Runtime &rt, This self) { return thisSymbol(rt, self, "valueOf"); }

KILN_GETTER("Symbol.prototype", "description", StringOrUndefined, None)
Result<Value> symbolDescription(Runtime &rt, This self) {
  return Value::cellOrUndefined(TRY(thisSymbol(rt, self, "description"))->description);
}

KILN_TO_STRING_TAG(SymbolPrototype, "Symbol")

} // namespace kiln
