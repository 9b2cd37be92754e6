// The structural comparisons of assert and util.isDeepStrictEqual.
const { compare: compareBytes } = require("binding/buffer");
const { kindOf, unbox } = require("binding/values");

const { hasOwnProperty, propertyIsEnumerable, toString } = Object.prototype;
const isObject = (value) => typeof value === "object" && value !== null;
const isIndex = (key) => typeof key === "string" && `${key >>> 0}` === key;

// Whether each of `wanted` has a partner of its own among `candidates`.
function canPair(candidates, wanted, isMatch) {
  return wanted.every((item) => {
    const index = candidates.findIndex((candidate) => isMatch(candidate, item));
    return index >= 0 && candidates.splice(index, 1);
  });
}

// In a partial comparison, `b` may leave out parts of `a`.
class Comparison {
  #isLoose;
  #isPartial;
  #checksPrototypes;
  // From each object that is being compared to those that it is being compared with.
  #underWay = new Map();

  constructor(mode, skipsPrototypes) {
    this.#isLoose = mode === "loose";
    this.#isPartial = mode === "partial";
    this.#checksPrototypes = mode === "strict" && !skipsPrototypes;
  }

  equal(a, b) {
    if (!isObject(a) || !isObject(b))
      return Object.is(a, b) || (this.#isLoose && !isObject(a) && !isObject(b) && a == b);
    if (a === b) return true;
    if (toString.call(a) !== toString.call(b) || Array.isArray(a) !== Array.isArray(b))
      return false;
    if (this.#checksPrototypes && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))
      return false;
    const partners = this.#underWay.get(a) ?? [];
    if (partners.includes(b)) return true;
    this.#underWay.set(a, [...partners, b]);
    const isEqual = this.#haveSameContents(a, b) && this.#haveSameProperties(a, b);
    this.#underWay.set(a, partners);
    return isEqual;
  }

  #haveSameContents(a, b) {
    if (Array.isArray(a)) return this.#haveSameElements(a, b);
    if (a instanceof Error || kindOf(a) === "Error") {
      const isWanted = (key) => !this.#isPartial || (b[key] !== undefined && b[key] !== "");
      return ["name", "message", "cause", "errors"].every(
        (key) => !isWanted(key) || this.equal(a[key], b[key]),
      );
    }
    const kind = kindOf(a);
    if (kind !== kindOf(b))
      return kind === "Proxy" || kindOf(b) === "Proxy" || kind.endsWith("Arguments");
    switch (kind) {
      case "Date":
        return Object.is(a.getTime(), b.getTime());
      case "RegExp":
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case "PrimitiveWrapper":
        return Object.is(unbox(a), unbox(b));
      case "ArrayBuffer":
      case "SharedArrayBuffer":
      case "DataView":
        return compareBytes(a, b) === 0;
      case "Set":
      case "Map":
        return this.#haveSameEntries(a, b, kind === "Map");
      case "WeakMap":
      case "WeakSet":
      case "Promise":
        return false;
    }
    if (ArrayBuffer.isView(a))
      return this.#isLoose || this.#isPartial
        ? this.#haveSameElements(a, b)
        : compareBytes(a, b) === 0;
    return a[Symbol.toStringTag] !== "URL" || a.href === b.href;
  }

  #haveSameElements(a, b) {
    if (this.#isPartial) {
      let at = 0;
      return b.every((item) => {
        while (at < a.length && !this.equal(a[at], item)) at++;
        return at++ < a.length;
      });
    }
    if (a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) {
      if (!this.equal(a[i], b[i]) || (!this.#isLoose && a[i] === undefined && i in a !== i in b))
        return false;
    }
    return true;
  }

  #haveSameEntries(a, b, isMap) {
    if (this.#isPartial ? a.size < b.size : a.size !== b.size) return false;
    const unpaired = (from, other) =>
      [...from.entries()].filter(
        ([key]) => !other.has(key) || (isMap && !this.equal(a.get(key), b.get(key))),
      );
    return canPair(
      unpaired(a, b),
      unpaired(b, a),
      (x, y) => this.equal(x[0], y[0]) && (!isMap || this.equal(x[1], y[1])),
    );
  }

  #keysOf(object) {
    const hasElements = Array.isArray(object) || ArrayBuffer.isView(object);
    const keys = hasElements
      ? Object.keys(object).filter((key) => !isIndex(key))
      : Object.keys(object);
    if (this.#isLoose) return keys;
    return keys.concat(
      Object.getOwnPropertySymbols(object).filter((key) => propertyIsEnumerable.call(object, key)),
    );
  }

  #haveSameProperties(a, b) {
    const keys = this.#keysOf(b);
    const isInA = this.#isPartial ? hasOwnProperty : propertyIsEnumerable;
    if (!this.#isPartial && keys.length !== this.#keysOf(a).length) return false;
    return keys.every((key) => isInA.call(a, key) && this.equal(a[key], b[key]));
  }
}

module.exports = {
  isDeepEqual: (a, b) => new Comparison("loose").equal(a, b),
  isDeepStrictEqual: (a, b, skipsPrototypes) =>
    new Comparison("strict", skipsPrototypes).equal(a, b),
  isPartiallyEqual: (a, b) => new Comparison("partial").equal(a, b),
};
