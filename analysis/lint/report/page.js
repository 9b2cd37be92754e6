// Draws the report of `kiln check`. All text goes in as text nodes, never as markup.
/* global document, location, window */
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const fileIndices = new Map(report.sources.map((source, index) => [source.path, index]));
const stabilities = ["stable", "unknown", "mixed"];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function linkTo({ file, line }, text = `${file}:${line}`) {
  if (!fileIndices.has(file)) return element("span", {}, text);
  return element("a", { href: `#${fileIndices.get(file)}:${line}` }, text);
}

let shownFile = -1;

function showSource(index) {
  if (index === shownFile || !report.sources[index]) return;
  shownFile = byId("files").selectedIndex = index;
  const { path, text, types, spans } = report.sources[index];
  const lines = document.createDocumentFragment();
  let next = 0;
  let number = 0;
  for (const match of text.matchAll(/(.*)(?:\r\n|[\n\r\u2028\u2029]|$)/g)) {
    const line = element("div", { className: "line" });
    line.dataset.line = ++number;
    const end = match.index + match[1].length;
    let position = match.index;
    for (; next < spans.length && spans[next] < end; next += 4) {
      const [start, length, type, stability] = spans.slice(next, next + 4);
      const properties = { className: stabilities[stability], title: types[type] };
      line.append(text.slice(position, start));
      position = start + length;
      line.append(element("span", properties, text.slice(start, position)));
    }
    line.append(text.slice(position, end));
    lines.append(line);
  }
  byId("source").replaceChildren(lines);
  const shown = [...byId("source").children];
  for (const finding of report.findings) {
    if (finding.file !== path) continue;
    shown[finding.line - 1].classList.add("cause");
    shown[finding.line - 1].title = finding.message;
  }
}

function followLink() {
  const [file, number] = location.hash.slice(1).split(":").map(Number);
  showSource(number ? file : (fileIndices.get(report.findings[0]?.file) ?? 0));
  document.querySelector(".current")?.classList.remove("current");
  const line = byId("source").children[number - 1];
  line?.classList.add("current");
  line?.scrollIntoView({ block: "center", inline: "start" });
}

function findingCard(finding) {
  const { profile } = finding;
  const heat = profile ? ` (${profile.verdict}, at least ${profile.runs} runs)` : "";
  const steps = finding.path.map((step) => element("li", {}, linkTo(step), ` ${step.note}`));
  return element("article", { className: "finding" },
    element("strong", { className: finding.severity }, finding.rule), " ", linkTo(finding),
    element("span", { className: "dim" }, ` ${finding.severity}${heat}`),
    element("p", {}, finding.message),
    element("ol", {}, ...steps),
    element("p", {}, element("strong", {}, "Fix: "), finding.fix));
}

function typedNames(names) {
  return names.map(({ name, type, stability }) =>
    element("div", {}, element("code", { className: stability }, `${name}: ${type}`)));
}

// Each column has a title, a key to sort by, and the contents of a cell.
function sortableTable(items, columns) {
  const body = element("tbody", {});
  const rows = items.map((item) => {
    const cells = columns.map(([, key, cell]) => element("td", {}, ...(cell?.(item) ?? [key(item)])));
    return { item, row: element("tr", {}, ...cells) };
  });
  const fill = () => rows.forEach(({ row }) => body.append(row));
  const headers = columns.map(([title, key]) => {
    const header = element("th", {}, element("button", {}, title));
    header.onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      rows.sort((a, b) => sign * ((key(a.item) > key(b.item)) - (key(a.item) < key(b.item))));
      fill();
    };
    return header;
  });
  fill();
  return element("table", {}, element("thead", {}, element("tr", {}, ...headers)), body);
}

function functionTable() {
  const causes = Map.groupBy(report.findings, (finding) => finding.file);
  for (const item of report.functions) {
    const isInside = ({ line }) => item.line <= line && line <= item.endLine;
    item.findings = (causes.get(item.file) ?? []).filter(isInside).length;
  }
  const details = (item) => element("details", {},
    element("summary", {}, linkTo(item, item.name), element("code", {}, item.signature)),
    ...typedNames(item.variables));
  return sortableTable(report.functions, [
    ["Function", (item) => item.name, (item) => [details(item)]],
    ["Line", (item) => item.line],
    ["Ahead of time", (item) => (item.aheadOfTime ? "yes" : "no") + (item.reason && `: ${item.reason}`)],
    ["Loop depth", (item) => item.loopDepth],
    ["Findings", (item) => item.findings],
  ]);
}

function layoutTable() {
  const keyLists = (item) =>
    item.layouts.map((keys) => element("div", {}, element("code", {}, `{${keys.join(", ")}}`)));
  return sortableTable(report.layouts, [
    ["Class or literal", (item) => item.name, (item) => [linkTo(item, item.name)]],
    ["Fields", (item) => item.fields.length, (item) => typedNames(item.fields)],
    ["Layouts", (item) => item.layouts.length, keyLists],
  ]);
}

const { errors, warnings, notes } = report.summary;
byId("summary").textContent =
  `Files: ${report.files.length}. Errors: ${errors}. Warnings: ${warnings}. Notes: ${notes}.`;
for (const error of report.errors) {
  const text = `${error.file}:${error.line}:${error.column}: ${error.message}`;
  byId("findings").append(element("article", { className: "error" }, text));
}
for (const notice of report.notices) byId("findings").append(element("article", {}, notice));
for (const finding of report.findings) byId("findings").append(findingCard(finding));
if (!byId("findings").hasChildNodes()) byId("findings").append(element("article", {}, "No findings."));
byId("functions").append(functionTable());
byId("layouts").append(layoutTable());

const tabs = ["Findings", "Functions", "Layouts"].map((title, index) => {
  const id = title.toLowerCase();
  const tab = element("button", { ariaPressed: index === 0 }, `${title} (${report[id].length})`);
  tab.onclick = () => {
    for (const other of tabs) other.ariaPressed = other === tab;
    for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
  };
  return tab;
});
document.querySelector("nav").append(...tabs);

for (const { path } of report.sources) byId("files").append(element("option", {}, path));
byId("files").onchange = () => (location.hash = `${byId("files").selectedIndex}:1`);
window.onhashchange = followLink;
followLink();
