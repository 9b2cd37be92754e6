// removes forward: Load.value+16
// keeps: StoreField
function subject(box, n) {
  box.value = 0;
  for (let i = 0; i < n; i++) box.value = (box.value * 31 + i) | 0;
}
subject({ value: 1 }, process.argv.length);
