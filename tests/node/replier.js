// The child that child_process.js forks.
const greeting = [require.main === module, process.argv.slice(2), process.env.NODE_CHANNEL_FD];
if (process.send) {
  process.on("message", ({ big }) => process.send(big.length));
  process.on("disconnect", () => (process.exitCode = 7));
  process.send(greeting);
} else {
  console.log(greeting);
}
