// Compiled code reads a Buffer's length and iterates over it directly, until a program changes how.
function sum(bytes) {
  let total = 0;
  for (let i = 0; i < bytes.length; i++) total += bytes[i];
  for (const byte of bytes) total += byte * 1000;
  return total;
}
const samples = [Buffer.of(1, 2, 3), Uint8Array.of(4)];
function repeat() {
  let total = 0;
  for (let i = 0; i < 500; i++) total += sum(samples[i % 2]);
  console.log(total);
}
repeat();
Object.defineProperty(Buffer.prototype, "length", { get: () => 1 });
repeat();
Buffer.prototype[Symbol.iterator] = () => [7].values();
repeat();
