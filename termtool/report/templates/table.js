// Searches, sorts and fits the table of documents. It only hides and moves rows, and writes no markup.
const table = document.querySelector("table.documents"), rows = [...table.tBodies[0].rows];
const finder = document.getElementById("finder"), [box, tally] = finder.children;
// Case, accents and punctuation do not count.
const words = (text, apostrophe = "") => (text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
  .match(/[\p{L}\p{N}]+(['’][\p{L}\p{N}]+)*/gu) ?? []).map(word => word.replace(/['’]/g, apostrophe));
// A search for a name finds that document, and not those whose nearest it is.
const texts = rows.map(row => words(
  [...row.cells].filter(cell => !cell.matches(".nearest, .number, .none")).map(cell => cell.textContent).join(" ")).join(" "));
const groups = rows.map(row => row.querySelector(".group")?.textContent);
const labels = [...document.querySelectorAll(".heat tbody th")].map(label => words(label.textContent));
// The box has autocomplete off, or else Back would fill it again without telling this script.
box.oninput = () => {
  const typed = words(box.value), number = groups[0] && typed.join(" ").match(/^group (\d+)$/)?.[1];
  // A group is found by "group 3", or by two or more words of its label in the heat map.
  const named = labels.map(label => typed.length > 1 && typed.every(word => label.includes(word)));
  const parts = words(box.value, " ?").map(word => new RegExp(word));  // "Love's" finds loves and love-s
  const matches = n => number ? groups[n] === number
    : !typed.length ? rows[n].textContent.includes(box.value.trim())
    : named[groups[n] - 1] || parts.every(part => part.test(texts[n]));
  rows.forEach((row, n) => row.classList.toggle("unmatched", !matches(n)));
  const shown = rows.filter(row => !row.className).length;
  tally.value = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
};
box.oninput();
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
    const cells = rows.map(row => row.cells[column]), filled = cells.filter(cell => !cell.matches(".none"));
    const number = cell => Number(cell.textContent.replace(/,(?=\d{3}\b)/g, ""));
    const numeric = filled.every(cell => !isNaN(number(cell)));
    const keyed = filled.map(cell => [numeric ? number(cell) : cell.textContent, cell]);
    keyed.sort(([a], [b]) => sign * (numeric ? a - b : collator.compare(a, b)));
    table.tBodies[0].replaceChildren();  // rows leave a table far faster together than one by one
    for (const cell of [...keyed.map(pair => pair[1]), ...cells.filter(cell => cell.matches(".none"))]) {
      table.tBodies[0].append(cell.parentNode);
    }
  };
});
