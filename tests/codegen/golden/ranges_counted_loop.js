// removes ranges: index out of bounds
// removes elements: GetElement
// removes unbox: tagged = Phi
function subject(values) {
  let mask = 0;
  for (let i = 0; i < values.length; i++) mask = (mask + values[i]) | 0;
  return mask;
}
subject(new Int32Array(process.argv.length));
