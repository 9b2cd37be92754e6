// Jumps, returns and exceptions pass through finalizers, iterators and resources in order.
const log = [];
function flush(label, result) {
  console.log(label, result, log.splice(0).join(" "));
}
function counter(name, onReturn = () => ({})) {
  let n = 0;
  return {
    [Symbol.iterator]: () => ({
      next: () => ({ value: n++, done: n > 3 }),
      return: () => (log.push("close:" + name), onReturn()),
    }),
  };
}
const resource = (name, error) => ({
  [Symbol.dispose]() {
    log.push("dispose:" + name);
    if (error) throw error;
  },
});

function nested() {
  outer: for (const a of counter("a")) {
    try {
      for (const b of counter("b")) {
        try {
          if (a === 0) continue outer;
          if (b === 1) return `${a}${b}`;
        } finally {
          log.push("inner");
        }
      }
    } finally {
      log.push("outer");
    }
  }
}
flush("nested", nested());

function closeThrows() {
  try {
    for (const unused of counter("c", () => null.x)) {
      try {
        break;
      } catch {
        return "inner handler";
      }
    }
  } catch {
    return "outer handler";
  }
}
flush("close throws", closeThrows());

function overridden() {
  for (;;) {
    try {
      throw new Error("lost");
    } finally {
      break;
    }
  }
  let value = "first";
  try {
    return value;
  } finally {
    value = "second";
  }
}
flush("overridden", overridden());

function* pausing() {
  using held = resource("generator");
  for (const round of counter("loop")) {
    const [, second = yield round] = { [Symbol.iterator]: () => [1, undefined, 3].values() };
    log.push("got:" + second);
  }
}
const generator = pausing();
generator.next();
generator.next("sent");
flush("generator", generator.return("stopped").value);

try {
  using first = resource("first", "a"),
    nothing = null,
    second = resource("second", "b");
  throw "body";
} catch (error) {
  flush("using", [error.error, error.suppressed.error, error.suppressed.suppressed].join());
}

async function* ticks() {
  try {
    for (let i = 0; ; i++) yield* [i];
  } finally {
    await null;
    log.push("ticks closed");
  }
}
(async () => {
  await using held = resource("async");
  for await (const tick of ticks()) if (tick === 2) return tick;
})().then((result) => flush("async", result));
