//===- Annotations.h - How a native builtin is declared -------------------===//
//
// One of these macros precedes the definition of each builtin, and the generator
// in runtime/tools/ derives its entry and its table rows; see docs/builtins.md.
// `owner` and `name` are written as in BuiltinInfo. The last arguments may name a
// BuiltinResult, if the return type does not tell it, and a BuiltinEffects, which
// is otherwise Any.
//
//===----------------------------------------------------------------------===//
#pragma once

// A tail call would hide the builtin from profilers.
#define KILN_ANNOTATE(role, owner, name, length, ...)                                              \
  [[clang::annotate("kiln|" #role "|" owner "|" name "|" #length "|" #__VA_ARGS__),                \
    clang::disable_tail_calls]]

#define KILN_METHOD(owner, name, length, ...)                                                      \
  KILN_ANNOTATE(Method, owner, name, length, __VA_ARGS__)
#define KILN_GETTER(owner, name, ...) KILN_ANNOTATE(Getter, owner, name, 0, __VA_ARGS__)
#define KILN_SETTER(owner, name, ...) KILN_ANNOTATE(Setter, owner, name, 1, __VA_ARGS__)
#define KILN_CONSTRUCTOR(name, length, ...)                                                        \
  KILN_ANNOTATE(Constructor, "globalThis", name, length, __VA_ARGS__)

/// A second property that holds the same function object as the method declared beside it.
#define KILN_ALIAS(owner, name) KILN_ANNOTATE(Alias, owner, name, 0)

/// Marks a `void(Runtime &, Object *)` that gives `owner` its data properties on first use.
#define KILN_SET_UP(owner) KILN_ANNOTATE(SetUp, owner, "", 0)

/// Gives the intrinsic object `Id` its Symbol.toStringTag.
#define KILN_TO_STRING_TAG(Id, tag)                                                                \
  KILN_SET_UP(#Id) void addTagTo##Id(Runtime &rt, Object *object) {                                \
    defineToStringTag(rt, object, tag);                                                            \
  }

/// Gives the intrinsic object `Id` a `next` method made from an IteratorStep.
#define KILN_ITERATOR_NEXT(Id, step)                                                               \
  KILN_METHOD(#Id, "next", 0) Result<Value> nextOf##Id(Runtime &rt, This self) {                   \
    return iteratorResultOf(rt, step(rt, self));                                                   \
  }
