// Each cause is in the other module.
import { Cart, discount, merge, origin } from "./cart.mjs";

const carts = [new Cart(), new Cart()];
for (let i = 0; i < 100; i++) carts[i % 2].total += i;
discount(carts[0]);
carts[1].close();
const points = [origin(), { y: 1, x: 2 }]; // expect: shape-divergence
console.log(merge(1, 2), merge("a", "b"), points.map((point) => point.x));
