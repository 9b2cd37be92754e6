// keeps: Allocate
// removes sink: StoreHeader
class Size {
  constructor(width, height) {
    this.width = width > 0 ? width : 0;
    this.height = height > 0 ? height : 0;
  }
}
function subject(n) {
  const sizes = [];
  for (let i = 0; i < n; i++) sizes.push(new Size(i - 5, n - i));
  return sizes;
}
subject(process.argv.length);
