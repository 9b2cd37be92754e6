// Field initializers, static private names, and one NewObject for a literal.
class Point extends Base {
  #x = 0;
  static origin = { x: 0, y: 0, ...rest };
  constructor(x) {
    super();
    this.#x = x;
  }
  #twice() {
    return this.#x * 2;
  }
  get size() {
    return this.#twice() + super.size;
  }
}
