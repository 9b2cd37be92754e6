globalThis.attempts = (globalThis.attempts ?? 0) + 1;
throw new RangeError(`attempt ${globalThis.attempts}`);
