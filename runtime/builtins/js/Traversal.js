//===- Traversal.js - The loops that arrays and typed arrays share --------===//
//
// The optimizer infers and inlines these at each call site, so each is its own plain
// loop, compiled once for each owner: a shared helper would mix the types of all its
// callers.
//
//===----------------------------------------------------------------------===//

/* global RECEIVER, LENGTH, IS_PRESENT */

/// @variant
/// @define PREFIX array
/// @define RECEIVER $thisObject(this, "OWNER.METHOD")
/// @define LENGTH $toLength(array.length)
/// @define IS_PRESENT (i in array)
/// @define OWNER Array.prototype

/// @variant
/// @define PREFIX typedArray
/// @define RECEIVER this
/// @define LENGTH $typedArrayLength(this, "OWNER.METHOD")
/// @define IS_PRESENT true
/// @define OWNER %TypedArray%.prototype

/// @builtin OWNER forEach 1 Undefined
function PREFIXForEach(callback, thisArg) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if (IS_PRESENT) $call(callback, thisArg, array[i], i, array);
  }
}

/// @builtin OWNER reduce 1 Unknown
function PREFIXReduce(callback, initial) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  let i = 0;
  let total = initial;
  if (arguments.length < 2) {
    while (i < length && !IS_PRESENT) i++;
    if (i >= length) $throwTypeError("Reduce of empty array with no initial value");
    total = array[i++];
  }
  for (; i < length; i++) {
    if (IS_PRESENT) total = callback(total, array[i], i, array);
  }
  return total;
}

/// @builtin OWNER reduceRight 1 Unknown
function PREFIXReduceRight(callback, initial) {
  const array = RECEIVER;
  let i = LENGTH - 1;
  $requireCallable(callback);
  let total = initial;
  if (arguments.length < 2) {
    while (i >= 0 && !IS_PRESENT) i--;
    if (i < 0) $throwTypeError("Reduce of empty array with no initial value");
    total = array[i--];
  }
  for (; i >= 0; i--) {
    if (IS_PRESENT) total = callback(total, array[i], i, array);
  }
  return total;
}

/// @builtin OWNER some 1 Boolean
function PREFIXSome(callback, thisArg) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if (IS_PRESENT && $call(callback, thisArg, array[i], i, array)) return true;
  }
  return false;
}

/// @builtin OWNER every 1 Boolean
function PREFIXEvery(callback, thisArg) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if (IS_PRESENT && !$call(callback, thisArg, array[i], i, array)) return false;
  }
  return true;
}

/// @builtin OWNER find 1 Unknown
function PREFIXFind(callback, thisArg) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    const value = array[i];
    if ($call(callback, thisArg, value, i, array)) return value;
  }
  return undefined;
}

/// @builtin OWNER findIndex 1 Integer
function PREFIXFindIndex(callback, thisArg) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if ($call(callback, thisArg, array[i], i, array)) return i;
  }
  return -1;
}

/// @builtin OWNER findLast 1 Unknown
function PREFIXFindLast(callback, thisArg) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  for (let i = length - 1; i >= 0; i--) {
    const value = array[i];
    if ($call(callback, thisArg, value, i, array)) return value;
  }
  return undefined;
}

/// @builtin OWNER findLastIndex 1 Integer
function PREFIXFindLastIndex(callback, thisArg) {
  const array = RECEIVER;
  const length = LENGTH;
  $requireCallable(callback);
  for (let i = length - 1; i >= 0; i--) {
    if ($call(callback, thisArg, array[i], i, array)) return i;
  }
  return -1;
}
