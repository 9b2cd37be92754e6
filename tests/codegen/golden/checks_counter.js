// removes checks: CheckRange
function subject(flags, start) {
  let count = start;
  for (let i = 0; i < flags.length; i++) if (flags[i] === 1) count++;
  return count;
}
subject(new Uint8Array(process.argv.length), 0);
