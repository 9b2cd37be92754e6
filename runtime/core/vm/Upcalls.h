//===- Upcalls.h - What the core asks of the folders above it -------------===//
//
// The language's syntax reaches into the library: a literal makes a RegExp, `await` a
// promise, and `import()` a module. The linker binds these, so they are direct calls.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/state/Code.h"
#include "runtime/core/state/Realm.h"
#include "runtime/core/vm/Tiering.h"

namespace kiln {

struct Array;
struct Generator;

// runtime/builtins/ defines these.

/// Makes a Custom intrinsic. It should leave the properties to populateIntrinsic.
Object *materializeIntrinsic(Runtime &rt, IntrinsicId id);
/// Defines the properties of any intrinsic, with Object::defineDirect and its kin.
void populateIntrinsic(Runtime &rt, IntrinsicId id, Object *object);
/// What `next` of a Map or Set iterator does, as an IteratorStep: the value, or Empty when done.
Result<Value> stepMapIterator(Runtime &rt, Value receiver);
Result<Value> stepSetIterator(Runtime &rt, Value receiver);
/// Appends the keys of a Set, unless iterating over it could run program code.
bool trySpreadSet(Runtime &rt, Array *target, Value set);
/// A regular expression literal.
Result<Value> newRegExp(Runtime &rt, String *pattern, String *flags);
/// The NewCoroutine instruction, for an async function or generator.
Generator *createAsyncCoroutine(Runtime &rt, Function *callee);
/// The operations of Intrinsics.def that concern promises, disposal, typed arrays and collections.
Result<Value> callBuiltinIntrinsic(Runtime &rt, Intrinsic intrinsic, const Value *args);

// runtime/node/ defines these.

/// The first line of a `stack`. As in Node, it has the name and message of when it is first read.
Result<String *> headingOfStack(Runtime &rt, Object *error);
/// What Error.prepareStackTrace gives, or Empty if the program has none.
Result<Value> prepareStackTrace(Runtime &rt, Object *error,
                                std::span<const CodePosition> positions);

// runtime/modules/ defines these.

/// `import(specifier, options)` in `referrer`. Gives a promise.
Result<Value> importModule(Runtime &rt, Unit &referrer, Value specifier, Value options);
Result<Value> importMeta(Runtime &rt, Unit &unit);
/// Copies the unit variable `slot` to the variables of other modules that import it.
void publishExport(Unit &unit, uint32_t slot);

} // namespace kiln
