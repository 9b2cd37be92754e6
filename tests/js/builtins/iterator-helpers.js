// Iterator helpers are lazy, and close their source once.
function* naturals(name) {
  try { for (let n = 1; ; n++) yield n; } finally { console.log("closed", name); }
}
console.log(naturals("chain").drop(1).filter((n) => n % 2).map((n, i) => n * 10 + i).take(3).toArray());
const flat = naturals("outer").flatMap(() => naturals("inner"));
console.log(flat.next(), flat.return(), flat.next());
console.log(naturals("find").find((n) => n > 2), [1, 2, 3].values().reduce((a, b) => a + b));
console.log([...Iterator.concat([1], new Set([2]))], Iterator.from({ next: () => ({ value: 1 }) }).take(2).toArray());
try { naturals("callback").forEach(() => { throw "stop"; }); } catch (reason) { console.log(reason); }
try { Iterator.prototype.map.call({ next: 0 }, String).next(); } catch (error) { console.log(error.name); }

const stack = new DisposableStack();
stack.defer(() => { throw "second"; });
stack.adopt("first", (value) => { throw value; });
try { stack.dispose(); } catch (error) { console.log(error.name, error.error, error.suppressed); }
