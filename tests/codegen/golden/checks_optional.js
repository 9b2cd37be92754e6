// keeps: IsDenseArray
function subject(flags, values) {
  let mask = 0;
  for (let i = 0; i < flags.length; i++) if (flags[i] === 1) mask |= values[0];
  return mask;
}
subject(new Uint8Array(process.argv.length), process.argv.length > 5 ? [1] : null);
