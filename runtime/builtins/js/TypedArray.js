//===- TypedArray.js - Methods that make a typed array with a callback ----===//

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
