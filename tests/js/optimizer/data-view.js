// Both byte orders, unaligned places, and views whose buffer shrinks under them.
function sweep(view, count, little) {
  let total = 0;
  for (let i = 0; i < count; i++) {
    view.setUint32(i, i * 0x81234567, little);
    view.setInt16(i + 1, -i * 300);
    view.setInt8(i + 3, 200 + i);
    total += view.getUint32(i) + view.getInt32(i, little) + view.getInt16(i + 1, true) + view.getUint16(i) + view.getInt8(i + 3);
    view.setFloat64(i, i / 3, true);
    view.setFloat32(i + 2, i / 7, true);
    total += view.getFloat32(i + 2, true) + view.getUint8(i + 7) + (view.getFloat64(i, true) > 1 ? 1 : 0);
  }
  return total;
}
const buffer = new ArrayBuffer(32, { maxByteLength: 64 });
const tracking = new DataView(buffer, 3), fixed = new DataView(buffer, 4, 20);
function attempt(view, count, little) {
  try { console.log(sweep(view, count, little)); } catch (error) { console.log(error.name); }
}
for (const size of [32, 64, 22, 2]) {
  buffer.resize(size);
  for (const count of [5, 13, 14, 40]) attempt(tracking, count, true), attempt(fixed, count, false);
}
buffer.transfer();
attempt(tracking, 1, true);
