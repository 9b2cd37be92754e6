// Parses a generated access log: named groups for each line, then its query, agent and addresses.

const rounds = Number(process.argv[2] ?? 20);

let seed = 1;
function below(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const AGENTS = [
  "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/126.0.0.0 Safari/537.36",
  "curl/8.5.0",
  "ExampleBot/2.1 (+https://example.com/bot)",
];
const two = (limit) => String(below(limit)).padStart(2, "0");
const entry = () =>
  `10.${below(256)}.${below(256)}.${below(256)} - ${pick(["-", "ada", "grace"])} ` +
  `[${two(28)}/Mar/2026:${two(24)}:${two(60)}:${two(60)} +0000] "${pick(["GET", "GET", "POST"])} ` +
  `/${pick(["api/users", "static/app.js", "index.html", "img/logo.PNG"])}` +
  `${pick(["", `?id=${below(9999)}&page=${below(9)}`, "?q=hot+loops"])} HTTP/1.1" ` +
  `${pick([200, 200, 304, 404, 500])} ${below(50000)} "${pick(AGENTS)}"`;
const log = Array.from({ length: 20000 }, entry).join("\n");

const LINE =
  /^(?<address>\d{1,3}(?:\.\d{1,3}){3}) \S+ (?<user>\S+) \[(?<time>[^\]]+)\] "(?<method>[A-Z]+) (?<path>[^ ?]*)(?:\?(?<query>\S*))? HTTP\/[\d.]+" (?<status>\d{3}) (?<size>\d+) "(?<agent>.*)"$/;

const totals = { bytes: 0, assets: 0, bots: 0, parameters: 0, versions: 0, night: 0, errors: 0 };
for (let round = 0; round < rounds; round++) {
  for (const line of log.split(/\r?\n/)) {
    const { time, path, query, size, agent } = LINE.exec(line).groups;
    totals.bytes += size.length;
    if (/\.(?:js|css|png|jpe?g)$/i.test(path)) totals.assets++;
    if (/bot|crawler|spider/i.test(agent)) totals.bots++;
    if (time.search(/:0[0-5]:\d\d:/) >= 0) totals.night++;
    totals.versions += agent.match(/(?:Firefox|Chrome)\/(\d+)/)?.[1].length ?? 0;
    if (query === undefined) continue;
    for (const pair of query.matchAll(/([^&=]+)=([^&]*)/g)) totals.parameters += pair[2].length;
  }
  totals.errors += log.match(/" [45]\d\d /g).length;
}
console.log(totals);
