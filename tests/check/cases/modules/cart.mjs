export class Cart {
  total = 0;

  close() {
    this.total = "closed"; // expect: type-change
  }
}

export function discount(cart) {
  cart.coupon = "SPRING"; // expect: late-property
}

export const merge = (a, b) => a + b; // expect: polymorphic-operator
export const origin = () => ({ x: 0, y: 0 });
