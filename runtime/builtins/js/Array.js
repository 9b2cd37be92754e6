//===- Array.js - Methods that make an array with a callback --------------===//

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
  else if ($spreadsAtOnce(this, items)) return [...items];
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
