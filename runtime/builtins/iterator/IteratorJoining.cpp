//===- IteratorJoining.cpp - Iterator.concat, zip and zipKeyed ------------===//

#include "runtime/builtins/iterator/IteratorHelper.h"

namespace kiln {
namespace {

/// The argument lists each iterable and its method; the counter is a position in it.
Result<Value> stepConcat(Runtime &rt, IteratorHelper *helper) {
  std::span<Value> iterables = helper->argument.as<ValueArray>()->values();
  for (;; helper->counter += 2) {
    auto next = static_cast<size_t>(helper->counter);
    if (Value value = TRY(helper->pull(rt)); !value.isEmpty() || next == iterables.size())
      return value;
    IteratorRecord record;
    TRY(iteratorOpenWith(rt, iterables[next], iterables[next + 1], record));
    helper->open(rt, 0, record);
  }
}

enum class ZipMode : uint8_t { Shortest, Longest, Strict };

struct Zip : Record {
  size_t mode;
  /// The option, and then a value for each source.
  Value padding;
  /// Null unless the results are objects.
  ValueArray *keys;
};

Thrown throwUnequal(Runtime &rt) {
  return throwTypeError(rt, "Iterators of different lengths were zipped in strict mode");
}

/// Ends the zip because `source` has ended.
Result<Value> finishZip(Runtime &rt, IteratorHelper *helper, ZipMode mode, size_t source) {
  if (mode == ZipMode::Strict) {
    if (source != 0)
      return throwUnequal(rt);
    while (++source < helper->sourceCount())
      if (TRY(helper->skip(rt, source)))
        return throwUnequal(rt);
  }
  TRY(helper->closeAll(rt));
  return Value::empty();
}

/// The counter is the number of sources that have ended.
Result<Value> stepZip(Runtime &rt, IteratorHelper *helper) {
  auto *zip = static_cast<Zip *>(helper->argument.asCell());
  auto mode = static_cast<ZipMode>(zip->mode);
  Array *values = Array::create(rt, helper->sourceCount());
  for (size_t i = 0; i < helper->sourceCount(); ++i) {
    bool wasOpen = helper->isOpen(i);
    Value value = TRY(helper->pull(rt, i));
    if (wasOpen && value.isEmpty() &&
        (mode != ZipMode::Longest || ++helper->counter == helper->sourceCount()))
      return finishZip(rt, helper, mode, i);
    values->push(rt, value.isEmpty() ? zip->padding.as<ValueArray>()->data()[i] : value);
  }
  if (values->length == 0)
    return Value::empty();
  if (!zip->keys)
    return values;
  Object *result = Object::create(rt, nullptr);
  for (size_t i = 0; i < values->length; ++i)
    TRY(result->createDataProperty(rt, PropertyKey::decode(zip->keys->data()[i]),
                                   values->elements[i]));
  return result;
}

/// Reads the options, and collects the sources.
class ZipBuilder {
public:
  explicit ZipBuilder(Runtime &rt) : rt(rt), sources(rt), padding(rt), keys(rt) {}

  Result<void> readOptions(Value options, std::string_view method) {
    constexpr std::string_view kModes[] = {"shortest", "longest", "strict"};
    if (options.isUndefined())
      return {};
    Value given = TRY(TRY(requireObject(rt, options, method))->get(rt, keyOf(rt, "mode")));
    const auto *found = std::ranges::find_if(kModes, [&](std::string_view name) {
      return given.isUndefined() || strictEquals(rt, given, atomize(rt, name));
    });
    if (found == std::end(kModes))
      return throwTypeError(rt, "{} is not a mode of {}", given, method);
    mode = static_cast<ZipMode>(found - kModes);
    if (mode == ZipMode::Longest)
      paddingOption = TRY(options.asObject()->get(rt, keyOf(rt, "padding")));
    if (!paddingOption.isUndefined() && !paddingOption.isObject())
      return throwTypeError(rt, "The padding of {} must be an object", method);
    return {};
  }

  /// If `collect` throws, the sources that it has added are closed.
  template <typename Collect> Result<void> guard(Collect &&collect) {
    if (!collect().isException())
      return {};
    for (; !sources.empty(); sources.pop_back())
      static_cast<void>(closeAfterThrow(rt, sources.back().iterator, {}));
    return Thrown{};
  }

  Result<void> addSource(Value source) {
    TRY(requireObject(rt, source, "Iterator.zip"));
    sources.push_back(TRY(getIteratorFlattenable(rt, source)));
    return {};
  }

  Result<void> addKeyedSources(Object *iterables) {
    KeyList all(rt);
    TRY(iterables->ownKeys(rt, all));
    for (PropertyKey key : all) {
      PropertyDescriptor descriptor;
      if (!TRY(iterables->getOwnProperty(rt, key, descriptor)) || !descriptor.isEnumerable())
        continue;
      if (Value source = TRY(iterables->get(rt, key)); !source.isUndefined()) {
        TRY(addSource(source));
        keys.push_back(key.encoded());
      }
    }
    return {};
  }

  Result<void> readListedPadding() {
    if (paddingOption.isUndefined())
      return {};
    IteratorRecord record;
    TRY(iteratorOpen(rt, paddingOption, record));
    while (padding.size() < sources.size()) {
      Value value = TRY(iteratorStep(rt, record.iterator, record.next));
      if (value.isEmpty())
        return {};
      padding.push_back(value);
    }
    return iteratorClose(rt, record.iterator, record.next, /*quiet=*/false);
  }

  Result<void> readKeyedPadding() {
    if (paddingOption.isObject())
      for (Value key : keys)
        padding.push_back(TRY(paddingOption.asObject()->get(rt, PropertyKey::decode(key))));
    return {};
  }

  Object *finish(bool isKeyed) {
    padding.resize(sources.size(), Value::undefined());
    Zip *zip = createRecord<Zip>(rt, static_cast<size_t>(mode), ValueArray::create(rt, padding),
                                 isKeyed ? ValueArray::create(rt, keys) : nullptr);
    IteratorHelper *helper = IteratorHelper::create(rt, stepZip, sources.size(), zip);
    for (size_t i = 0; i < sources.size(); ++i)
      helper->open(rt, i, sources[i]);
    return helper;
  }

private:
  Runtime &rt;
  RootedVector<IteratorRecord> sources;
  RootedVector<Value> padding;
  RootedVector<Value> keys;
  ZipMode mode = ZipMode::Shortest;
  Value paddingOption = Value::undefined();
};

} // namespace

KILN_METHOD("Iterator", "concat", 0)
Result<Object *> iteratorConcat(Runtime &rt, CallArgs args) {
  RootedVector<Value> iterables(rt);
  for (Value iterable : args) {
    Value method =
        TRY(getMethod(rt, TRY(requireObject(rt, iterable, "Iterator.concat")), symbols::iterator));
    if (method.isUndefined())
      return throwTypeError(rt, "{} is not iterable", iterable);
    iterables.insert(iterables.end(), {iterable, method});
  }
  return IteratorHelper::create(rt, stepConcat, 1, ValueArray::create(rt, iterables));
}

KILN_METHOD("Iterator", "zip", 1)
Result<Object *> iteratorZip(Runtime &rt, Value iterables, Value options) {
  TRY(requireObject(rt, iterables, "Iterator.zip"));
  ZipBuilder zip(rt);
  TRY(zip.readOptions(options, "Iterator.zip"));
  TRY(zip.guard([&] {
    return iterate(rt, iterables,
                   [&](Value source) { return zip.guard([&] { return zip.addSource(source); }); });
  }));
  TRY(zip.guard([&] { return zip.readListedPadding(); }));
  return zip.finish(/*isKeyed=*/false);
}

KILN_METHOD("Iterator", "zipKeyed", 1)
Result<Object *> iteratorZipKeyed(Runtime &rt, Value iterables, Value options) {
  Object *object = TRY(requireObject(rt, iterables, "Iterator.zipKeyed"));
  ZipBuilder zip(rt);
  TRY(zip.readOptions(options, "Iterator.zipKeyed"));
  TRY(zip.guard([&] { return zip.addKeyedSources(object); }));
  TRY(zip.guard([&] { return zip.readKeyedPadding(); }));
  return zip.finish(/*isKeyed=*/true);
}

} // namespace kiln
