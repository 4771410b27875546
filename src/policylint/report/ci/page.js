"use strict";
// Only moves and hides what is on the page: no text is ever parsed as markup.
const table = document.getElementById("repositories");
const words = document.getElementById("words");
const tally = document.getElementById("tally");
const MOST_OPENED = 10;
const rows = [...table.tBodies].map((body) => ({
  body,
  text: body.rows[0].textContent.toLowerCase(),
  items: [...body.querySelectorAll("article")].map((node) => ({
    node,
    text: `${node.dataset.cause}\n${node.textContent}`.toLowerCase(),
  })),
}));

function expand(body, isOpen) {
  body.rows[1].hidden = !isOpen;
  body.querySelector("button").setAttribute("aria-expanded", isOpen);
}

function filter() {
  const wanted = words.value.trim().toLowerCase();
  const shown = rows.filter(({ body, text, items }) => {
    const isNamed = text.includes(wanted);
    for (const item of items) {
      const isOfTally = !tally.value || item.node.dataset.tally === tally.value;
      item.node.hidden = !(isOfTally && (isNamed || item.text.includes(wanted)));
    }
    body.hidden = !((isNamed && !tally.value) || items.some((item) => !item.node.hidden));
    return !body.hidden;
  });
  const isFiltered = Boolean(wanted || tally.value);
  const opens = isFiltered ? shown.length <= MOST_OPENED : rows.length === 1;
  for (const { body } of shown) expand(body, opens);
  table.tFoot.hidden = isFiltered;
  document.getElementById("shown").value = isFiltered ? `${shown.length} of ${rows.length}` : "";
}

function sort(head) {
  const cells = rows.map(({ body }) => body.rows[0].cells[head.cellIndex]);
  const isCount = "count" in cells[0].dataset;
  const before = head.getAttribute("aria-sort");
  const descends = before ? before === "ascending" : isCount;
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const { compare } = new Intl.Collator("en", { numeric: true });
  const key = (cell) => (isCount ? cell.dataset.count : cell.textContent.trim());
  cells.sort((a, b) => compare(key(a), key(b)) * (descends ? -1 : 1));
  table.tFoot.before(...cells.map((cell) => cell.closest("tbody")));
}

words.addEventListener("input", filter);
tally.addEventListener("input", filter);
document.addEventListener("click", ({ target }) => {
  if (target.matches("thead button")) {
    sort(target.parentNode);
  } else if (target.matches("tbody button")) {
    expand(target.closest("tbody"), target.getAttribute("aria-expanded") !== "true");
  } else if (target.matches("#causes button")) {
    words.value = target.textContent;
    tally.value = target.dataset.tally;
    filter();
  }
});
