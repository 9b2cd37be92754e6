// An async function that never awaits is inlined, and combinators skip jobs that nothing can see.
const double = async (x) => x * 2;
const pass = async (x) => x;
async function total(items) {
  let sum = 0;
  for (const item of items) sum += await double(await pass(item));
  return sum;
}

async function ticksOf(combinator, items) {
  let ticks = 0;
  let outcome;
  Promise[combinator](items).then(
    (value) => (outcome = JSON.stringify(value)),
    (error) => (outcome = `rejected ${error.errors ?? error}`),
  );
  while (outcome === undefined) ticks += await 1;
  return `${combinator} ${outcome} after ${ticks}`;
}
const late = (value) => Promise.resolve().then().then(() => value);
const rejected = (reason) => Promise.reject(reason);

async function main() {
  for (let i = 0; i < 3000; i++) await total([1, 2, 3]);
  console.log(await total([1, 0.5, "4", late(5), { then: (resolve) => resolve(6) }]));
  console.log(await total([1, 2n]).catch((error) => error.name));

  for (const combinator of ["all", "allSettled", "any", "race"])
    for (const make of [() => [1, 2, 3], () => [late(1), 2, 3], () => [1, rejected(2), 3], () => [rejected(1)]])
      console.log(await ticksOf(combinator, make()));

  const order = [];
  function* interleaved() {
    for (let i = 0; i < 3; i++) {
      yield i;
      queueMicrotask(() => queueMicrotask(() => order.push(i)));
    }
  }
  await Promise.all(interleaved()).then(() => order.push("all"));
  console.log(order);
}
main();
