// keeps: Allocate
// removes sink: StoreHeader
class Link {
  constructor(value, next) { this.value = value; this.next = next; }
}
function subject(n) {
  let list = null;
  for (let i = 0; i < n; i++) list = new Link(i, list);
  return list;
}
subject(process.argv.length);
