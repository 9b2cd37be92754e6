//===- Json.cpp - The JSON object, revivers and raw JSON ------------------===//

#include "runtime/builtins/json/Json.h"

#include <unordered_map>

namespace kiln {
namespace {

/// ECMA-262 #sec-internalizejsonproperty
class Reviver {
public:
  Reviver(Runtime &rt, Value function, String *text, std::span<const JsonNode> nodes)
      : rt(rt), function(function), text(text), nodes(nodes) {}

  /// `node` is what the text had in this place, or null.
  Result<Value> revive(Object *holder, PropertyKey key, const JsonNode *node) {
    TRY(rt.checkStack());
    Value value = TRY(holder->get(rt, key));
    if (node && !sameValue(rt, node->value, value))
      node = nullptr;
    Object *context = Object::create(rt);
    if (value.isObject())
      TRY(TRY(isArray(rt, value)) ? reviveElements(value.asObject(), node)
                                  : reviveMembers(value.asObject(), node));
    else if (node)
      context->defineDirect(rt, names::source,
                            substring(rt, text, node->start.asInt32(), node->end.asInt32()));
    return call(rt, function, holder, {keyToValue(rt, key), value, context});
  }

private:
  const JsonNode *after(const JsonNode *node) const { return nodes.data() + node->next.asInt32(); }

  Result<void> replace(Object *holder, PropertyKey key, const JsonNode *node) {
    Value revived = TRY(revive(holder, key, node));
    TRY(revived.isUndefined()
            ? holder->deleteProperty(rt, key)
            : holder->defineOwnProperty(rt, key, PropertyDescriptor::data(revived)));
    return {};
  }

  Result<void> reviveElements(Object *array, const JsonNode *node) {
    uint64_t length = TRY(lengthOfArrayLike(rt, array));
    const JsonNode *child = node ? node + 1 : nullptr;
    for (uint64_t i = 0; i < length; ++i) {
      if (child && child == after(node))
        child = nullptr;
      TRY(replace(array, keyFromInteger(rt, i), child));
      child = child ? after(child) : nullptr;
    }
    return {};
  }

  Result<void> reviveMembers(Object *object, const JsonNode *node) {
    std::unordered_map<uint64_t, const JsonNode *, SeededHash> children;
    if (node)
      for (const JsonNode *child = node + 1; child != after(node); child = after(child))
        children[child->key.encoded().bits()] = child;
    for (Value name : TRY(enumerableOwnKeys(rt, object))->values()) {
      PropertyKey key = keyFromString(rt, name.asString());
      TRY(replace(object, key, children[key.encoded().bits()]));
    }
    return {};
  }

  Runtime &rt;
  Value function;
  String *text;
  std::span<const JsonNode> nodes;
};

} // namespace

KILN_METHOD("JSON", "parse", 2, NoneOnPrimitives)
Result<Value> jsonParse(Runtime &rt, Value textValue, Value reviver) {
  String *text = TRY(toFlatString(rt, textValue));
  if (!reviver.isCallable())
    return parseJson(rt, text);
  RootedVector<JsonNode> nodes(rt);
  Value parsed = TRY(parseJson(rt, text, &nodes));
  Object *root = Object::create(rt);
  PropertyKey key = keyOf(rt, "");
  root->defineDirect(rt, key, parsed);
  return Reviver(rt, reviver, text, nodes).revive(root, key, nodes.data());
}

KILN_METHOD("JSON", "rawJSON", 1)
Result<Object *> jsonRawJson(Runtime &rt, Value textValue) {
  constexpr std::u16string_view kBadEnds = u"\t\n\r {}[]";
  String *text = TRY(toFlatString(rt, textValue));
  if (text->length == 0 || kBadEnds.find(text->at(0)) != std::u16string_view::npos ||
      kBadEnds.find(text->at(text->length - 1)) != std::u16string_view::npos)
    return throwSyntaxError(rt, "Invalid value for JSON.rawJSON");
  TRY(parseJson(rt, text));
  auto *raw = createObject<Object>(rt, nullptr, CellKind::RawJson);
  raw->defineDirect(rt, names::rawJSON, text, attribute::kEnumerable);
  raw->ordinaryPreventExtensions(rt);
  return raw;
}

KILN_METHOD("JSON", "isRawJSON", 1, None)
bool jsonIsRawJson(Value value) { return value.hasKind(CellKind::RawJson); }

KILN_TO_STRING_TAG(Json, "JSON")

} // namespace kiln
