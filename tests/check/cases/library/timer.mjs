// Nothing calls these exports.
export class Timer {
  constructor(name) {
    this.name = name;
    this.elapsed = 0;
    this.report = () => this.elapsed; // expect: closure-per-instance
  }

  cancel() {
    this.elapsed = "cancelled"; // expect: type-change
    this.cancelledAt = Date.now(); // expect: late-property
  }
}

export function mean(values) {
  let sum = 0;
  for (let i = 0; i <= values.length; i++) sum += values[i]; // expect: out-of-bounds-read
  return sum / values.length;
}
