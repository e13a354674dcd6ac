// The order of a list. Each function gives the documents, a sentence about their order, and a
// remark for each entry.

const SPACES_AND_STOPS = /[\s.,;:!?~。、]+/g;

function ordered(docs, filters) {
  const group = filters.find(({ facet }) => facet === main)?.group;
  const own = addOns.order?.(docs, filters);
  if (own) return own;
  if (!corpus.typical || !group || group.value === "no-answer") {
    return { docs, order: "They are in the order of the corpus.", remark: whyOther };
  }
  if (!group.is_rest) return highestFirst(docs, (doc) => corpus.typical[doc], "The most typical documents");
  const byReason = docs.toSorted((a, b) => corpus.reasons[a] - corpus.reasons[b]);
  return { docs: byReason, order: "The list is in that order.", remark: whyOther };
}

// "Love it!" and "love it" are one text. Its copies would otherwise fill the top of the list.
function highestFirst(docs, score, which) {
  const copies = new Map();
  for (const doc of docs.toSorted((a, b) => score(b) - score(a))) {
    const text = foldedText(doc).replace(SPACES_AND_STOPS, "");
    copies.get(text)?.push(doc) ?? copies.set(text, [doc]);
  }
  const counts = new Map([...copies.values()].map((same) => [same[0], same.length]));
  const repeats = [...copies.values()].flatMap((same) => same.slice(1));
  return {
    docs: [...counts.keys(), ...repeats],
    order: `${which} come first${repeats.length ? ", and repeats of a text last" : ""}.`,
    remark(doc) {
      if (!counts.has(doc)) return "a repeat";
      return counts.get(doc) > 1 ? `${commas(counts.get(doc))} times in this list` : "";
    },
  };
}
