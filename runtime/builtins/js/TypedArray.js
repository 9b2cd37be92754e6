//===- TypedArray.js - Typed array methods that take a callback -----------===//
//
// As in Array.js, each is its own loop so that it is inferred and inlined alone.
//
//===----------------------------------------------------------------------===//

/// @builtin %TypedArray%.prototype forEach 1 Undefined
function typedArrayForEach(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.forEach");
  $requireCallable(callback);
  for (let i = 0; i < length; i++) $call(callback, thisArg, this[i], i, this);
}

/// @builtin %TypedArray%.prototype map 1 Unknown
function typedArrayMap(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.map");
  $requireCallable(callback);
  const result = $typedArraySpeciesCreate(this, length);
  for (let i = 0; i < length; i++) result[i] = $call(callback, thisArg, this[i], i, this);
  return result;
}

/// @builtin %TypedArray%.prototype filter 1 Unknown
function typedArrayFilter(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.filter");
  $requireCallable(callback);
  const kept = [];
  let count = 0;
  for (let i = 0; i < length; i++) {
    const value = this[i];
    if ($call(callback, thisArg, value, i, this)) $defineElement(kept, count++, value);
  }
  const result = $typedArraySpeciesCreate(this, count);
  for (let i = 0; i < count; i++) result[i] = kept[i];
  return result;
}

/// @builtin %TypedArray%.prototype reduce 1 Unknown
function typedArrayReduce(callback, initial) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.reduce");
  $requireCallable(callback);
  let i = 0;
  let total = initial;
  if (arguments.length < 2) {
    if (length === 0) $throwTypeError("Reduce of empty array with no initial value");
    total = this[i++];
  }
  for (; i < length; i++) total = callback(total, this[i], i, this);
  return total;
}

/// @builtin %TypedArray%.prototype reduceRight 1 Unknown
function typedArrayReduceRight(callback, initial) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.reduceRight");
  $requireCallable(callback);
  let i = length - 1;
  let total = initial;
  if (arguments.length < 2) {
    if (length === 0) $throwTypeError("Reduce of empty array with no initial value");
    total = this[i--];
  }
  for (; i >= 0; i--) total = callback(total, this[i], i, this);
  return total;
}

/// @builtin %TypedArray%.prototype some 1 Boolean
function typedArraySome(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.some");
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if ($call(callback, thisArg, this[i], i, this)) return true;
  }
  return false;
}

/// @builtin %TypedArray%.prototype every 1 Boolean
function typedArrayEvery(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.every");
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if (!$call(callback, thisArg, this[i], i, this)) return false;
  }
  return true;
}

/// @builtin %TypedArray%.prototype find 1 Unknown
function typedArrayFind(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.find");
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    const value = this[i];
    if ($call(callback, thisArg, value, i, this)) return value;
  }
  return undefined;
}

/// @builtin %TypedArray%.prototype findIndex 1 Integer
function typedArrayFindIndex(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.findIndex");
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if ($call(callback, thisArg, this[i], i, this)) return i;
  }
  return -1;
}

/// @builtin %TypedArray%.prototype findLast 1 Unknown
function typedArrayFindLast(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.findLast");
  $requireCallable(callback);
  for (let i = length - 1; i >= 0; i--) {
    const value = this[i];
    if ($call(callback, thisArg, value, i, this)) return value;
  }
  return undefined;
}

/// @builtin %TypedArray%.prototype findLastIndex 1 Integer
function typedArrayFindLastIndex(callback, thisArg) {
  const length = $typedArrayLength(this, "%TypedArray%.prototype.findLastIndex");
  $requireCallable(callback);
  for (let i = length - 1; i >= 0; i--) {
    if ($call(callback, thisArg, this[i], i, this)) return i;
  }
  return -1;
}

/// @builtin %TypedArray% from 1 Unknown
function typedArrayFrom(items, callback, thisArg) {
  if (!$isConstructor(this)) $throwTypeError("this is not a constructor");
  if (callback !== undefined) $requireCallable(callback);
  const source = $isIterable(items) ? [...items] : $thisObject(items, "%TypedArray%.from");
  const length = $toLength(source.length);
  const result = $typedArrayConstruct(this, length);
  for (let i = 0; i < length; i++) {
    if (callback === undefined) result[i] = source[i];
    else result[i] = $call(callback, thisArg, source[i], i);
  }
  return result;
}
