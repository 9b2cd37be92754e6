//===- Array.js - Array methods that take a callback ----------------------===//
//
// The optimizer infers and inlines these at each call site, so each is its own
// plain loop: a shared helper would mix the types of all its callers.
//
//===----------------------------------------------------------------------===//

/// @builtin Array.prototype forEach 1 Undefined
function arrayForEach(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.forEach");
  const length = $toLength(array.length);
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if (i in array) $call(callback, thisArg, array[i], i, array);
  }
}

/// @builtin Array.prototype map 1 Unknown
function arrayMap(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.map");
  const length = $toLength(array.length);
  $requireCallable(callback);
  const result = $arraySpeciesCreate(array, length);
  for (let i = 0; i < length; i++) {
    if (i in array) $defineElement(result, i, $call(callback, thisArg, array[i], i, array));
  }
  return result;
}

/// @builtin Array.prototype filter 1 Unknown
function arrayFilter(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.filter");
  const length = $toLength(array.length);
  $requireCallable(callback);
  const result = $arraySpeciesCreate(array, 0);
  let count = 0;
  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      if ($call(callback, thisArg, value, i, array)) $defineElement(result, count++, value);
    }
  }
  return result;
}

/// @builtin Array.prototype reduce 1 Unknown
function arrayReduce(callback, initial) {
  const array = $thisObject(this, "Array.prototype.reduce");
  const length = $toLength(array.length);
  $requireCallable(callback);
  let i = 0;
  let total = initial;
  if (arguments.length < 2) {
    while (i < length && !(i in array)) i++;
    if (i >= length) $throwTypeError("Reduce of empty array with no initial value");
    total = array[i++];
  }
  for (; i < length; i++) {
    if (i in array) total = callback(total, array[i], i, array);
  }
  return total;
}

/// @builtin Array.prototype reduceRight 1 Unknown
function arrayReduceRight(callback, initial) {
  const array = $thisObject(this, "Array.prototype.reduceRight");
  let i = $toLength(array.length) - 1;
  $requireCallable(callback);
  let total = initial;
  if (arguments.length < 2) {
    while (i >= 0 && !(i in array)) i--;
    if (i < 0) $throwTypeError("Reduce of empty array with no initial value");
    total = array[i--];
  }
  for (; i >= 0; i--) {
    if (i in array) total = callback(total, array[i], i, array);
  }
  return total;
}

/// @builtin Array.prototype some 1 Boolean
function arraySome(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.some");
  const length = $toLength(array.length);
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if (i in array && $call(callback, thisArg, array[i], i, array)) return true;
  }
  return false;
}

/// @builtin Array.prototype every 1 Boolean
function arrayEvery(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.every");
  const length = $toLength(array.length);
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if (i in array && !$call(callback, thisArg, array[i], i, array)) return false;
  }
  return true;
}

/// @builtin Array.prototype find 1 Unknown
function arrayFind(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.find");
  const length = $toLength(array.length);
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    const value = array[i];
    if ($call(callback, thisArg, value, i, array)) return value;
  }
  return undefined;
}

/// @builtin Array.prototype findIndex 1 Integer
function arrayFindIndex(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.findIndex");
  const length = $toLength(array.length);
  $requireCallable(callback);
  for (let i = 0; i < length; i++) {
    if ($call(callback, thisArg, array[i], i, array)) return i;
  }
  return -1;
}

/// @builtin Array.prototype findLast 1 Unknown
function arrayFindLast(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.findLast");
  const length = $toLength(array.length);
  $requireCallable(callback);
  for (let i = length - 1; i >= 0; i--) {
    const value = array[i];
    if ($call(callback, thisArg, value, i, array)) return value;
  }
  return undefined;
}

/// @builtin Array.prototype findLastIndex 1 Integer
function arrayFindLastIndex(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.findLastIndex");
  const length = $toLength(array.length);
  $requireCallable(callback);
  for (let i = length - 1; i >= 0; i--) {
    if ($call(callback, thisArg, array[i], i, array)) return i;
  }
  return -1;
}

/// @builtin Array.prototype flatMap 1 Unknown
function arrayFlatMap(callback, thisArg) {
  const array = $thisObject(this, "Array.prototype.flatMap");
  const length = $toLength(array.length);
  $requireCallable(callback);
  const result = $arraySpeciesCreate(array, 0);
  let count = 0;
  for (let i = 0; i < length; i++) {
    if (!(i in array)) continue;
    const mapped = $call(callback, thisArg, array[i], i, array);
    if ($isArray(mapped)) {
      const mappedLength = $toLength(mapped.length);
      for (let j = 0; j < mappedLength; j++) {
        if (j in mapped) $defineElement(result, count++, mapped[j]);
      }
    } else {
      $defineElement(result, count++, mapped);
    }
  }
  return result;
}

/// @builtin Array from 1 Unknown
function arrayFrom(items, callback, thisArg) {
  if (callback !== undefined) $requireCallable(callback);
  if ($isIterable(items)) {
    const list = $arrayConstruct(this, undefined);
    let count = 0;
    for (const item of items) {
      if (callback === undefined) $defineElement(list, count, item);
      else $defineElement(list, count, $call(callback, thisArg, item, count));
      count++;
    }
    list.length = count;
    return list;
  }
  const source = $thisObject(items, "Array.from");
  const length = $toLength(source.length);
  const result = $arrayConstruct(this, length);
  for (let i = 0; i < length; i++) {
    if (callback === undefined) $defineElement(result, i, source[i]);
    else $defineElement(result, i, $call(callback, thisArg, source[i], i));
  }
  result.length = length;
  return result;
}
