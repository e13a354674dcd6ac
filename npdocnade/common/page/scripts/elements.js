// Making elements. A string child becomes a text node, so users' text is never parsed as HTML.

const byId = (id) => document.getElementById(id);

// An attribute that is a function, such as `onclick`, handles that event.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value !== null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

function replaceContent(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

const button = (attributes, onclick, ...children) => element("button", { type: "button", ...attributes, onclick }, children);

function download(name, type, parts) {
  element("a", { href: URL.createObjectURL(new Blob(parts, { type })), download: name }).click();
}

const commas = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
const isolated = (text) => element("bdi", {}, text);
const note = (...children) => element("p", { class: "note" }, children);

// Cutting between the halves of a surrogate pair would leave a broken character.
const wholeCharacter = (text, at) => (/[\udc00-\udfff]/.test(text[at] ?? "") ? at - 1 : at);
const clipped = (text, width) =>
  text.length > width ? `${text.slice(0, wholeCharacter(text, width))}…` : text;

const groupDot = (group) => element("i", { style: `--colour: ${group.colour}` }, group.number);
const groupName = (group) => [groupDot(group), isolated(clipped(group.name, 80))];

// A table with a bar for each row: { name, href, value, text, isCurrent, isOther }.
function barTable(headings, rows, largest) {
  const row = ({ name, href, value, text, isCurrent, isOther }) => {
    const style = `width: ${(100 * value) / largest}%`;
    const link = href ? element("a", { href, "aria-current": Boolean(isCurrent) }, name) : name;
    return element("tr", {},
      element("th", { scope: "row" }, link),
      element("td", { class: "track" }, element("span", { style, class: isOther ? "other" : null })),
      element("td", { class: "share" }, text));
  };
  return element("table", { class: "bars compact", "data-arrows": "" },
    element("thead", {}, element("tr", {},
      element("th", { scope: "col" }, headings[0]),
      element("th", { scope: "col", colspan: 2 }, headings[1]))),
    element("tbody", {}, rows.map(row)));
}
