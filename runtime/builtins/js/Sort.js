//===- Sort.js - Stable sorting with a comparator -------------------------===//
//
// A bottom-up merge sort over runs made by binary insertion. It works on a
// private copy, so a comparator that throws or changes the array does no harm.
//
//===----------------------------------------------------------------------===//

function requireComparator(compare) {
  if (compare !== undefined && typeof compare !== "function") {
    const shown = $isObject(compare) || typeof compare === "symbol" ? "#<Object>" : compare;
    $throwTypeError(`The comparison function must be either a function or undefined: ${shown}`);
  }
}

// Like V8, passes the later element first, so `(a, b) => -1` reverses in both.
function sortRun(list, start, end, compare) {
  for (let i = start + 1; i < end; i++) {
    const value = list[i];
    let low = start;
    let high = i;
    while (low < high) {
      const middle = low + ((high - low) >> 1);
      if (+compare(value, list[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    for (let j = i; j > low; j--) list[j] = list[j - 1];
    list[low] = value;
  }
}

// Merges list[start, middle) with list[middle, end), moving the first half aside to `spare`.
function mergeRuns(list, spare, start, middle, end, compare) {
  if (!(+compare(list[middle], list[middle - 1]) < 0)) return;
  const leftCount = middle - start;
  for (let i = 0; i < leftCount; i++) $defineElement(spare, i, list[start + i]);
  let left = 0;
  let right = middle;
  let target = start;
  while (left < leftCount && right < end) {
    const first = spare[left];
    const second = list[right];
    if (+compare(second, first) < 0) {
      list[target++] = second;
      right++;
    } else {
      list[target++] = first;
      left++;
    }
  }
  while (left < leftCount) list[target++] = spare[left++];
}

// `list` has `count` elements, and no holes.
function sortList(list, count, compare) {
  if (compare === undefined) {
    $sortDefault(list);
    return;
  }
  let ordered = 1;
  while (ordered < count && !(+compare(list[ordered], list[ordered - 1]) < 0)) ordered++;
  if (ordered >= count) return;
  const runLength = 8;
  for (let start = 0; start < count; start += runLength) {
    sortRun(list, start, count - start > runLength ? start + runLength : count, compare);
  }
  const spare = [];
  for (let width = runLength; width < count; width += width) {
    for (let middle = width; middle < count; middle += width + width) {
      const end = count - middle > width ? middle + width : count;
      mergeRuns(list, spare, middle - width, middle, end, compare);
    }
  }
}

// Undefined elements go last. Keeping them in `blanks`, rather than storing the literal, lets
// inference see that an array without them never gets one.

/// @builtin Array.prototype sort 1 Receiver
function arraySort(compare) {
  requireComparator(compare);
  const array = $thisObject(this, "Array.prototype.sort");
  if ($sortDirectly(array, compare)) return array;
  const length = $toLength(array.length);
  const list = [];
  const blanks = [];
  let count = 0;
  let blankCount = 0;
  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      if (value === undefined) $defineElement(blanks, blankCount++, value);
      else $defineElement(list, count++, value);
    }
  }
  sortList(list, count, compare);
  for (let i = 0; i < count; i++) array[i] = list[i];
  for (let i = 0; i < blankCount; i++) array[count + i] = blanks[i];
  for (let i = count + blankCount; i < length; i++) delete array[i];
  return array;
}

/// @builtin Array.prototype toSorted 1 Unknown
function arrayToSorted(compare) {
  requireComparator(compare);
  const array = $thisObject(this, "Array.prototype.toSorted");
  const length = $toLength(array.length);
  if (length > 0xffffffff) $throwRangeError("Invalid array length");
  const list = [];
  const blanks = [];
  let count = 0;
  for (let i = 0; i < length; i++) {
    const value = array[i];
    if (value === undefined) $defineElement(blanks, i - count, value);
    else $defineElement(list, count++, value);
  }
  if (!$sortDirectly(list, compare)) sortList(list, count, compare);
  for (let i = count; i < length; i++) $defineElement(list, i, blanks[i - count]);
  return list;
}

/// @builtin %TypedArray%.prototype sort 1 Receiver
function typedArraySort(compare) {
  requireComparator(compare);
  const length = $typedArrayLength(this, "%TypedArray%.prototype.sort");
  if (compare === undefined) {
    $sortDefault(this);
    return this;
  }
  const list = [];
  for (let i = 0; i < length; i++) $defineElement(list, i, this[i]);
  if (!$sortDirectly(list, compare)) sortList(list, length, compare);
  for (let i = 0; i < length; i++) this[i] = list[i];
  return this;
}

/// @builtin %TypedArray%.prototype toSorted 1 Unknown
function typedArrayToSorted(compare) {
  requireComparator(compare);
  const length = $typedArrayLength(this, "%TypedArray%.prototype.toSorted");
  const copy = $typedArrayCopy(this);
  sortList(copy, length, compare);
  return copy;
}
