// keeps: Load.value+16
function subject(box, n) {
  let total = 0;
  for (let i = 0; i < n; i++) {
    total += box.value;
    console.log(box);
  }
  return total;
}
subject({ value: 1 }, process.argv.length);
