// A document as an entry of a list, with the matches of a search and the evidence for its themes marked.

const LEAD_IN = 120; // characters shown before the first match of a text that is cut
const LONGEST_WORD = 20;
const SHORT_CELL = 30; // a column whose cells are all this short is shown in the entry
const SHORT_COLUMNS = 3;

const isFacet = (name) => corpus.facets.some((facet) => facet.title === name);
const shortColumns = otherColumns
  .filter(([, cells]) => cells.every((cell) => cell.length <= SHORT_CELL) && new Set(cells).size > 1)
  .sort((a, b) => isFacet(b[0]) - isFacet(a[0]))
  .slice(0, SHORT_COLUMNS);

const titles = corpus.columns.find(([name]) => /^(title|headline|subject)$/i.test(name))?.[1];

// The part of `text` from `start` to `end`, as strings and <mark> elements.
function marked(text, ranges, start = 0, end = text.length) {
  const pieces = [];
  let at = start;
  for (const [from, to] of ranges.filter(([from, to]) => to > start && from < end)) {
    pieces.push(text.slice(at, from), element("mark", {}, text.slice(Math.max(from, start), Math.min(to, end))));
    at = to;
  }
  return [...pieces, text.slice(at, end)];
}

// The same, with a line under each of `spans`, [start, end, group]. Their groups' dots follow them.
function underlined(text, ranges, spans, start = 0, end = text.length) {
  const cuts = spans.flatMap(([from, to]) => [from, to]).filter((at) => start < at && at < end);
  const edges = [...new Set([start, ...cuts.sort((a, b) => a - b), end])];
  return edges.slice(1).map((to, i) => {
    const pieces = marked(text, ranges, edges[i], to);
    const over = spans.filter((span) => span[0] <= edges[i] && to <= span[1]);
    if (!over.length) return pieces;
    const title = over.map((span) => span[2].name).join("; ");
    return element("u", { style: `--colour: ${over[0][2].colour}`, title },
      pieces, over.filter((span) => span[1] === to).map((span) => groupDot(span[2])));
  });
}

// A cut falls between words, if a space is near.
function cutBefore(text, at) {
  const space = text.lastIndexOf(" ", at);
  return space > 0 && at - space < LONGEST_WORD ? space : wholeCharacter(text, at);
}

// The whole text, or `width` characters of it from a little before its first match.
function excerpt(doc, patterns, width) {
  const text = corpus.texts[doc];
  const ranges = matchRanges(text, patterns);
  if (!text.trim()) return element("small", {}, "This document is empty.");
  const spans = addOns.evidence?.(doc) ?? [];
  if (text.length <= width) return underlined(text, ranges, spans);
  const [from, to] = ranges[0] ?? spans[0] ?? [0, 0];
  const start = to > width - LEAD_IN ? cutBefore(text, Math.max(0, from - LEAD_IN)) : 0;
  const end = start + width < text.length ? cutBefore(text, start + width) : text.length;
  return [start > 0 && "… ", underlined(text, ranges, spans, start, end), end < text.length && " …"];
}

const textAttributes = { dir: "auto", lang: corpus.language };
const titleOf = (doc) => titles?.[doc] && element("p", { ...textAttributes, class: "title" }, clipped(titles[doc], 200));

// The paragraph can `redraw` itself, for when its evidence has changed.
function textOf(doc, patterns, width, id = null) {
  const paragraph = element("p", { ...textAttributes, id, class: "text" });
  paragraph.redraw = () => replaceContent(paragraph, excerpt(doc, patterns, width));
  paragraph.redraw();
  return paragraph;
}

function entry(doc, patterns, width, remark = "") {
  const cells = [
    ...listedFacets.map((facet) => [facet.title, clipped(namesIn(facet, doc), 80)]),
    ...shortColumns.filter(([, cells]) => cells !== titles).map(([name, cells]) => [name, cells[doc]]),
  ].filter(([, cell]) => cell).map(([name, cell]) => [isolated(clipped(name, SHORT_CELL)), ": ", isolated(cell)]);
  const facts = [...(addOns.codes ? [] : mainGroups(doc).map(groupName)), ...cells, remark].filter(Boolean);
  const href = documentAddress(doc);
  const link = element("a", { href }, "Document ", isolated(clipped(corpus.ids[doc], 60)));
  // The whole entry opens the document, unless the reader is selecting some of its text.
  const onclick = (event) => {
    const isControl = event.composedPath().some((node) => node.matches?.("a, .codes"));
    if (!isControl && getSelection().isCollapsed) go(href, link);
  };
  return element("li", { "data-doc": doc, onclick },
    element("small", {}, link, facts.map((fact) => element("span", {}, fact))),
    titleOf(doc),
    textOf(doc, patterns, width),
    corpus.texts[doc].length > width && element("a", { href, class: "rest", tabindex: -1 }, "Read the whole text"),
    addOns.codes?.(doc, true));
}
