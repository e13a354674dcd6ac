// The map, the list and the filter. Dot i on the map is row i of the list.
// Users' text is only ever cloned from the rows, so it is never parsed as HTML.
"use strict";

const REACH = 24; // pixels between the pointer and a dot; a finger needs that many
const [map, tip, chosen, filter, matches, groups] = [
  "map", "tip", "chosen", "filter", "matches", "groups",
].map((id) => document.getElementById(id));
const dots = [...map.querySelectorAll("circle")];
const rows = [...document.getElementById("documents").children];
const fold = (text) => text.normalize("NFKC").toLowerCase();
const texts = rows.map((row) => fold(row.textContent));

function applyFilter() {
  const terms = fold(filter.value).split(/\s+/);
  const group = groups.querySelector("details[open]")?.dataset.group;
  rows.forEach((row, i) => {
    const inGroup = group === undefined || row.dataset.group === group;
    row.hidden = !(inGroup && terms.every((term) => texts[i].includes(term)));
    dots[i].classList.toggle("out", row.hidden);
  });
  const shown = rows.filter((row) => !row.hidden).length;
  matches.value = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
}

// The nearest dot within reach that passes the filter, or -1.
function dotAt(event) {
  const box = map.getBoundingClientRect();
  const [x, y] = [event.clientX - box.left, event.clientY - box.top];
  const distances = dots.map((dot, i) =>
    rows[i].hidden ? Infinity : Math.hypot(dot.cx.baseVal.value - x, dot.cy.baseVal.value - y),
  );
  return distances.indexOf(Math.min(REACH, ...distances));
}

function copyOfRow(i, tag) {
  const copy = Object.assign(document.createElement(tag), { className: "document" });
  copy.append(...rows[i].cloneNode(true).childNodes);
  return copy;
}

function showTip(i) {
  tip.hidden = i < 0;
  if (tip.hidden) return;
  tip.replaceChildren(copyOfRow(i, "div"));
  const [x, y] = [dots[i].cx.baseVal.value, dots[i].cy.baseVal.value];
  const room = map.clientWidth - tip.offsetWidth;
  tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, room))}px`;
  tip.style.top = `${y < map.clientHeight / 2 ? y + 14 : y - 14 - tip.offsetHeight}px`;
}

// Keep document i under the map, with its nearest documents if it has any.
function choose(i) {
  for (const dot of dots) dot.classList.remove("chosen", "near");
  dots[i].classList.add("chosen");
  chosen.replaceChildren(copyOfRow(i, "div"));
  const nearest = JSON.parse(rows[i].dataset.nearest);
  if (nearest.length) {
    chosen.append(Object.assign(document.createElement("h3"), { textContent: "Nearest documents" }));
  }
  for (const [other, cosine] of nearest) {
    const row = chosen.appendChild(copyOfRow(other, "button"));
    row.querySelector("small").append(` · cosine ${cosine.toFixed(2)}`);
    row.addEventListener("click", () => choose(other));
    dots[other].classList.add("near");
  }
}

// Where two names on the map would overlap, the larger group's stays.
function thinNames() {
  const kept = [];
  for (const name of map.querySelectorAll("text")) {
    const a = name.getBoundingClientRect();
    const overlaps = (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const isFree = !kept.some(overlaps);
    name.style.visibility = isFree ? "" : "hidden";
    if (isFree) kept.push(a);
  }
}

filter.addEventListener("input", applyFilter);
groups.addEventListener("toggle", applyFilter, true); // this event does not bubble
map.addEventListener("pointermove", (event) => showTip(dotAt(event)));
map.addEventListener("pointerleave", () => showTip(-1));
map.addEventListener("click", (event) => {
  const i = dotAt(event);
  showTip(i); // a finger cannot hover
  if (i >= 0) choose(i);
});
rows.forEach((row, i) =>
  row.addEventListener("click", () => {
    choose(i);
    chosen.scrollIntoView({ block: "nearest" });
  }),
);
window.addEventListener("resize", thinNames);
applyFilter();
thinNames();
