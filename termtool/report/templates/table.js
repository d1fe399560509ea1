// Searches and sorts the table of documents. It only hides and moves rows, and writes no markup.
const table = document.querySelector("table.documents"), rows = [...table.tBodies[0].rows];
const finder = document.getElementById("finder"), [box, tally] = finder.children;
const plain = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
// A search for a name finds that document, and not those whose nearest it is.
const texts = rows.map(row => plain(
  [...row.cells].filter(cell => !cell.matches(".nearest, .number, .none")).map(cell => cell.textContent).join(" ")));
box.oninput = () => {
  const words = plain(box.value).split(/\s+/);
  rows.forEach((row, n) => row.classList.toggle("unmatched", !words.every(word => texts[n].includes(word))));
  const shown = rows.filter(row => !row.className).length;
  tally.value = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
};
box.oninput();
finder.hidden = false;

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
