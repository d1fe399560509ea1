// Searches, sorts and fits the table of documents. It only hides and moves rows, and writes no markup.
const table = document.querySelector("table.documents"), rows = [...table.tBodies[0].rows];
const finder = document.getElementById("finder"), [box, tally] = finder.children;
// Case, accents and punctuation do not count. Each Chinese character is a word, as in the index.
const words = (text, apostrophe = "") => (text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
  .replace(/[\p{sc=Han}\p{sc=Hiragana}]/gu, " $& ")
  .match(/[\p{L}\p{N}]+(['’][\p{L}\p{N}]+)*/gu) ?? []).map(word => word.replace(/['’]/g, apostrophe));
// A search for a name finds that document, and not those whose nearest it is.
let entries = rows.map(row => ({row}));
const describe = entry => entry.name || Object.assign(entry, {
  name: words(entry.row.cells[0].textContent),
  text: words([...entry.row.cells].filter(cell => !cell.matches(".nearest, .number, .none")).map(cell => cell.textContent).join(" ")).join(" "),
  group: entry.row.querySelector(".group")?.textContent,
});
const labels = [...document.querySelectorAll(".heat tbody th")].map(label => words(label.textContent));

// A browser takes seconds to lay out thousands of rows, so only the first are shown until more are wanted.
const more = document.getElementById("more");
let room = 500;
more.onclick = () => { room *= 4; arrange([...table.tBodies[0].rows]); };

function arrange(ordered) {
  const found = ordered.filter(row => !row.classList.contains("unmatched"));
  found.forEach((row, n) => row.classList.toggle("later", n >= room));
  more.hidden = found.length <= room;
  tally.value = `${found.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  const present = [...table.tBodies[0].rows];
  if (ordered.every((row, n) => row === present[n])) return;
  table.tBodies[0].replaceChildren();  // rows leave a table far faster together than one by one
  for (const row of ordered) table.tBodies[0].append(row);
}

// The box has autocomplete off, or else Back would fill it again without telling this script.
box.oninput = () => {
  entries.forEach(describe);
  const typed = words(box.value), number = entries[0].group && typed.join(" ").match(/^group (\d+)$/)?.[1];
  // A group is found by "group 3", or by two or more words of its label in the heat map.
  const named = labels.map(label => typed.length > 1 && typed.every(word => label.includes(word)));
  // "Love's" finds love, loves and love-s.
  const parts = words(box.value, "'").map(word => new RegExp(word.replace(/'s$/, "").replace(/'/g, " ?")));
  const matches = entry => number ? entry.group === number
    : !typed.length ? entry.row.textContent.includes(box.value.trim())
    : named[entry.group - 1] || parts.every(part => part.test(entry.text));
  entries.forEach(entry => entry.row.classList.toggle("unmatched", !matches(entry)));
  // Names that hold the typed words whole come first, and of those the shortest.
  const rank = entry => typed.length && typed.every(word => entry.name.includes(word)) ? entry.name.length : 1e9;
  arrange(entries.map(entry => [rank(entry), entry.row]).sort(([a], [b]) => a - b).map(pair => pair[1]));
};
arrange(rows);
finder.hidden = false;

// The width that the table needs depends on its fields and on the reader's font.
const listing = table.parentNode;
listing.classList.add("fitted");
onresize = () => {
  listing.classList.remove("narrow");
  listing.classList.toggle("narrow", table.offsetWidth > listing.clientWidth);
};
onresize();

const headings = [...table.tHead.rows[0].cells], collator = new Intl.Collator(undefined, {numeric: true});
headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.onclick = () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach(other => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const isEmpty = entry => entry.row.cells[column].matches(".none");
    const texts = entries.filter(entry => !isEmpty(entry)).map(entry => [entry.row.cells[column].textContent, entry]);
    const number = text => Number(text.replace(/,(?=\d{3}\b)/g, ""));
    const numeric = texts.every(([text]) => !isNaN(number(text)));
    const keyed = texts.map(([text, entry]) => [numeric ? number(text) : text, entry]);
    keyed.sort(([a], [b]) => sign * (numeric ? a - b : collator.compare(a, b)));
    entries = [...keyed.map(pair => pair[1]), ...entries.filter(isEmpty)];
    arrange(entries.map(entry => entry.row));
  };
});
