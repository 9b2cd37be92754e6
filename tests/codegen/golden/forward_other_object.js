// keeps: Load.value+16
function subject(box, other, n) {
  box.value = 0;
  for (let i = 0; i < n; i++) {
    box.value = (box.value * 31 + i) | 0;
    other.value = i;
  }
}
const box = { value: 1 };
subject(box, process.argv[2] ? box : { value: 2 }, process.argv.length);
