// Stands for the reader's own program in the commands of the docs.
function checksum(text) {
  let sum = 0;
  for (let round = 0; round < 20000; round++)
    for (let i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) | 0;
  return sum;
}
console.log(checksum(process.argv.slice(2).join(" ")));
