// A use before initialization throws, however the use is reached.
function attempt(label, action) {
  try {
    console.log(label, action());
  } catch (error) {
    console.log(label, error.name, error.message);
  }
}
attempt("through two functions", () => {
  function inner() {
    return LIMIT;
  }
  function outer() {
    return inner();
  }
  outer();
  const LIMIT = 1;
});
attempt("through a class", () => {
  class Early {
    read() {
      return later;
    }
  }
  new Early().read();
  let later = 1;
});
attempt("through an arrow", () => {
  const read = () => later;
  const call = () => read();
  call();
  const later = 1;
});
attempt("through eval", () => {
  function read() {
    return later;
  }
  eval("read()");
  const later = 1;
});
attempt("next round", () => {
  for (let round = 0; round < 2; round++) {
    if (round === 1) return value;
    let value = round;
  }
});
attempt("skipped case", () => {
  switch (1) {
    case 0:
      let skipped = 0;
    case 1:
      return skipped;
  }
});
attempt("own default", () => ((a = a) => a)());
attempt("loop subject", () => {
  for (const item of [item]);
});
attempt("assignment", () => {
  value = 1;
  let value;
});
attempt("constant", () => {
  const fixed = 1;
  fixed++;
});
attempt("var", () => {
  const read = () => hoisted;
  const before = read();
  var hoisted = 5;
  return `${before} ${read()}`;
});
attempt("this", () => {
  new (class extends Object {
    constructor() {
      const read = () => this;
      read();
      super();
    }
  })();
});
