// util/types: what a value really is, whatever its prototype says.
const { isAsyncFunction, isGeneratorFunction, kindOf, unbox } = require("binding/values");

const isOfKind =
  (kind, other = kind) =>
  (value) =>
    kindOf(value) === kind || kindOf(value) === other;

const SAME_NAMES =
  "ArrayBuffer SharedArrayBuffer DataView Date Map MapIterator Promise RegExp Set SetIterator WeakMap WeakSet " +
  "Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float16Array " +
  "Float32Array Float64Array BigInt64Array BigUint64Array";
for (const kind of SAME_NAMES.split(" ")) exports[`is${kind}`] = isOfKind(kind);
for (const name of ["BigInt", "Boolean", "Number", "String", "Symbol"]) {
  const type = name.toLowerCase();
  exports[`is${name}Object`] = (value) => typeof unbox(value) === type;
}
// No value in kiln is one of these.
for (const name of ["External", "KeyObject", "CryptoKey"]) exports[`is${name}`] = () => false;

Object.assign(exports, {
  isAnyArrayBuffer: isOfKind("ArrayBuffer", "SharedArrayBuffer"),
  isArgumentsObject: isOfKind("Arguments", "MappedArguments"),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction,
  isBoxedPrimitive: isOfKind("PrimitiveWrapper"),
  isGeneratorFunction,
  isGeneratorObject: isOfKind("Generator", "AsyncGenerator"),
  isModuleNamespaceObject: isOfKind("ModuleNamespace"),
  isNativeError: isOfKind("Error"),
  isProxy: isOfKind("Proxy", "CallableProxy"),
  isTypedArray: (value) => ArrayBuffer.isView(value) && kindOf(value) !== "DataView",
});
