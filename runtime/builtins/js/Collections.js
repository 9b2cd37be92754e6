//===- Collections.js - Map and Set forEach, and groupBy ------------------===//

/// @builtin Map.prototype forEach 1 Undefined
function mapForEach(callback, thisArg) {
  const cursor = $cursorOpen(this, true);
  $requireCallable(callback);
  while ($cursorAdvance(cursor)) {
    $call(callback, thisArg, $cursorValue(cursor), $cursorKey(cursor), this);
  }
}

/// @builtin Set.prototype forEach 1 Undefined
function setForEach(callback, thisArg) {
  const cursor = $cursorOpen(this, false);
  $requireCallable(callback);
  while ($cursorAdvance(cursor)) {
    const key = $cursorKey(cursor);
    $call(callback, thisArg, key, key, this);
  }
}

function groupInto(groups, items, callback) {
  $requireCallable(callback);
  let index = 0;
  for (const item of items) $groupsAdd(groups, callback(item, index++), item);
  return groups;
}

/// @builtin Object groupBy 2 Unknown
function objectGroupBy(items, callback) {
  $thisObject(items, "Object.groupBy");
  return groupInto($groupsCreate(false), items, callback);
}

/// @builtin Map groupBy 2 Unknown
function mapGroupBy(items, callback) {
  $thisObject(items, "Map.groupBy");
  return groupInto($groupsCreate(true), items, callback);
}
