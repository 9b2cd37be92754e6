//===- FromAsync.js - The loops of Array.fromAsync ------------------------===//

async function collectIterable(iterable, callback, thisArg) {
  const list = $arrayConstruct(this, undefined);
  let count = 0;
  for await (const item of iterable) {
    const value = callback === undefined ? item : await $call(callback, thisArg, item, count);
    $defineElement(list, count++, value);
  }
  list.length = count;
  return list;
}

async function collectArrayLike(items, callback, thisArg) {
  const source = $thisObject(items, "Array.fromAsync");
  const length = $toLength(source.length);
  const list = $arrayConstruct(this, length);
  for (let i = 0; i < length; i++) {
    const item = await source[i];
    $defineElement(list, i, callback === undefined ? item : await $call(callback, thisArg, item, i));
  }
  list.length = length;
  return list;
}
