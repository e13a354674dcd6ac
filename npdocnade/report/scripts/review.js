// The reader's changes, as a list of steps: kept in the browser, undone one by one, and saved as the
// file that changes.py reads. The script for the kind of page fills in `editing`.

const { header, command, fromPython } = corpus.review;
const storageKey = `npdocnade ${header.corpus.fingerprint} ${header.model.fingerprint}`;
const editing = {
  apply: null, // (steps) makes the corpus what it is after them
  describe: null, // (step) says what it did
  contents: null, // (steps) gives the file's own fields
  redraw: () => { remember(); arrive(true); },
};
// `saved` counts the first steps that the last `file` has, and `undone` those of it that are gone.
let work = { steps: [], saved: 0, undone: 0, file: "" };
let isKept = true;

const unsaved = () => work.steps.length - work.saved + work.undone;
// changes.py refuses control characters and broken surrogates.
const printable = (text) => text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();

function loadWork() {
  try {
    const stored = JSON.parse(localStorage.getItem(storageKey));
    if (!stored) return;
    editing.apply(stored.steps);
    work = stored;
  } catch {
    editing.apply(work.steps); // the browser keeps nothing, or what it kept is damaged
  }
  showWork();
}

function keepWork() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(work));
    isKept = true;
  } catch {
    isKept = false;
  }
  showWork();
}

function showWork() {
  const [count, last] = [unsaved(), work.steps.at(-1)];
  byId("review").hidden = !count && !last;
  byId("unsaved").textContent = count ? `${counted(count, "change")} not saved to a file.` : "All changes are saved.";
  replaceContent(byId("last-change"), !isKept && count > 0
    ? element("b", { class: "warning" }, "This browser cannot keep them: save before you close the tab.")
    : last && ["Last: ", isolated(editing.describe(last))]);
  byId("undo").disabled = !last;
  byId("apply").hidden = !work.file || count > 0;
  const method = header.kind === "topics" ? "model.edit_topics(texts" : "coder.fit(texts, y";
  replaceContent(byId("apply").lastChild,
    "Move it to the folder in which the report was made, run this there, and make the report again with the new model.",
    element("code", {}, fromPython ? `${method}, changes="${work.file}")` : `${command} --changes ${work.file}`));
  makeRoom();
}

// The bar covers the foot of the screen, so keys must not stop an entry there.
function makeRoom() {
  document.documentElement.style.scrollPaddingBottom = `${byId("review").offsetHeight + 8}px`;
}

function change(step) {
  work.steps.push(step);
  editing.apply(work.steps);
  keepWork();
}

function undo() {
  const step = work.steps.pop();
  if (!step) return;
  const focused = document.activeElement.closest("#undo");
  if (work.saved > work.steps.length) Object.assign(work, { saved: work.steps.length, undone: work.undone + 1 });
  editing.apply(work.steps);
  keepWork();
  editing.redraw(step);
  focused?.focus({ preventScroll: true });
}

// Each file has its own name, or a browser would rename the second and the command would read the first.
function saveChanges() {
  const now = new Date(Date.now() - 60000 * new Date().getTimezoneOffset());
  const file = `changes-${now.toISOString().slice(0, 19).replaceAll(":", "").replace("T", "-")}.json`;
  download(file, "application/json", [JSON.stringify({ ...header, ...editing.contents(work.steps) }, null, 1)]);
  Object.assign(work, { saved: work.steps.length, undone: 0, file });
  keepWork();
  byId("apply").open = true;
}

function openEditor(title, ...children) {
  replaceContent(byId("editor"),
    element("div", { class: "heading" },
      element("h2", { id: "editor-title" }, title), button({}, () => byId("editor").close(), "Close")),
    children);
  byId("editor").showModal();
  byId("editor").querySelector("input").select();
  byId("editor").querySelector("input").focus();
}

// A row of the editor, which Enter or its button submits.
function editorRow(action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return element("form", { onsubmit }, children);
}

addOns.start = loadWork;
byId("undo").addEventListener("click", undo);
byId("save-changes").addEventListener("click", saveChanges);
document.addEventListener("keydown", (event) => {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping(event);
  if (isUndo || (event.key === "u" && isPlainKey(event))) undo();
});
addEventListener("storage", ({ key }) => { // the same review is open in another tab
  if (key !== storageKey) return;
  loadWork();
  editing.redraw();
});
addEventListener("beforeunload", (event) => !isKept && unsaved() && event.preventDefault());
new ResizeObserver(makeRoom).observe(byId("review"));
