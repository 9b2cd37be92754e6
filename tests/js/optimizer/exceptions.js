// Exceptions cross inlined frames, loops of the top level and iterators.
function fail(i) { if (i % 3 === 2) throw new Error("at " + i); return i; }
function middle(i) { try { return fail(i) + 1; } finally { log.push("f" + i); } }
const log = [];
for (let i = 0; i < 6; i++) {
  try { log.push(middle(i)); } catch (error) { log.push(error.message); }
}
try {
  for (const i of [0, 1, 2, 3]) log.push(middle(i));
} catch (error) {
  log.push("outer " + error.message);
}
function* numbers() { try { for (let i = 0; ; i++) yield i; } finally { log.push("closed"); } }
function consume() { for (const i of numbers()) fail(i); }
try { consume(); } catch (error) { log.push(error.message); }

// The second handler must not see the first one's exception.
function twice(symbol) {
  for (let i = 0; i < 2; i++) {
    try { fail(2); } catch {
      try { log.push("a" + symbol); } catch (error) { log.push(error.name); }
    }
  }
}
twice(Symbol());
console.log(log.join(", "));
