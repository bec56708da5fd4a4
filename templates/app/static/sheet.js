// The page itself, in a frame that runs no script, with the places where it can be written on.

const SHEET_PX = 830;  // Wider than either paper, and than the page's own layout for phones.
const LARGEST_ZOOM = 1.3;
const MOST_CLASSES = 8;
const LONGEST_LOAD_MS = 15_000;
const PARAGRAPHS = { route: "the paragraph on the route", reading: "the reading of the plot" };

let state, page, frame, editor;
let loading = Promise.resolve();

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function put(element, { left, top, width, height }) {
  for (const [name, value] of Object.entries({ left, top, width, height })) {
    if (value !== undefined) element.style[name] = `${value}px`;
  }
}

/** Pages load one at a time, and one that is overtaken while it waits is passed over. */
export function showPage(latest) {
  state = latest;
  loading = loading.then(load);
  return loading;
}

/** The old frame stays until the new one is ready, so that nothing flickers. */
async function load() {
  const [sheet, wanted] = [document.getElementById("sheet"), state.page];
  if (!sheet || !wanted || (frame?.isConnected && page.version === wanted.version)) return;
  const fresh = make("iframe", { title: "The page", src: `page?version=${wanted.version}`, className: "loading", tabIndex: -1 });
  fresh.style.width = `${SHEET_PX}px`;
  sheet.prepend(fresh);
  await new Promise((resolve) => {
    fresh.onload = resolve;
    setTimeout(resolve, LONGEST_LOAD_MS);  // A frame that is removed meanwhile never loads.
  });
  await fresh.contentDocument?.fonts.ready;
  const pictures = [...fresh.contentDocument?.images ?? []];
  if (!pictures.length || !pictures.every((one) => one.naturalWidth)) return fresh.remove();
  page = wanted;
  frame?.remove();
  frame = fresh;
  fresh.contentDocument.documentElement.style.overflow = "hidden";
  fresh.contentDocument.addEventListener("keydown", printInstead);
  fresh.contentDocument.addEventListener("pointerdown", closeEditor);
  layOut();
  fresh.className = "";
}

export function print() {
  frame.contentWindow.print();
}

function printInstead(event) {
  if (!frame?.isConnected || event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  print();
}

/** Shows the paper alone, as large as the window allows. */
function layOut() {
  if (!frame?.isConnected) return;
  const sheet = frame.parentElement;
  const main = frame.contentDocument.querySelector("main");
  const paper = main.getBoundingClientRect();
  const zoom = Math.min((sheet.parentElement.clientWidth - 40) / paper.width, LARGEST_ZOOM);
  put(sheet, { width: paper.width * zoom, height: paper.height * zoom });
  put(frame, { height: paper.bottom + 1 });
  frame.style.transform = `scale(${zoom}) translate(${-paper.left}px, ${-paper.top}px)`;
  sheet.style.setProperty("--zoom", zoom);
  const margin = parseFloat(getComputedStyle(main).paddingTop);
  sheet.style.setProperty("--text-width", `${paper.width - 2 * margin}px`);
  sheet.style.setProperty("--text-height", `${paper.height - 2 * margin}px`);

  const within = (...boxes) => ({
    left: (boxes[0].left - paper.left) * zoom,
    top: (boxes[0].top - paper.top) * zoom,
    width: boxes[0].width * zoom,
    height: (boxes.at(-1).bottom - boxes[0].top) * zoom,
  });
  const focused = document.activeElement.dataset.spot;
  for (const old of sheet.querySelectorAll(".spot")) old.remove();
  for (const spot of spots(main)) {
    const box = within(...spot.boxes);
    const button = make("button", { type: "button", className: `spot ${spot.kind}`, ariaLabel: spot.label, title: spot.label });
    button.dataset.spot = spot.label;
    if (spot.kind === "name") button.tabIndex = -1;  // There are dozens, and the panel has them all.
    button.onclick = () => openEditor(spot, box);
    put(button, box);
    sheet.append(button);
    if (spot.label === focused) button.focus({ preventScroll: true });
    if (editor?.dataset.spot === spot.label && spot.kind !== "name") place(box);
  }
}

function* spots(main) {
  const { paragraphs, names, figures, axes, classes } = page;
  const boxesOf = (...elements) => elements.map((one) => one.getBoundingClientRect());
  yield {
    kind: "block",
    label: "Change the title or add your name",
    boxes: boxesOf(main.querySelector("h1")),
    fields: [{ option: "title", label: "Title" }, { option: "author", label: "Your name" }],
  };
  const shown = [...main.querySelectorAll(":scope > p:not(.author)")];
  for (const [stem, what] of Object.entries(PARAGRAPHS)) {
    const of = (option) => shown.filter((_, at) => paragraphs[at]?.[0] === option);
    const [text, note] = [`${stem}_text`, `${stem}_note`];
    if (!of(text).length) continue;
    const ours = paragraphs.find(([option]) => option === text)[1];
    yield { kind: "block", label: `Rewrite ${what}`, boxes: boxesOf(...of(text)), paragraph: text, ours };
    const last = boxesOf(of(text).at(-1))[0];
    yield of(note).length
      ? { kind: "block", label: `Add to ${what}`, boxes: boxesOf(...of(note)), paragraph: note }
      : { kind: "addition", label: `Add to ${what}`, boxes: [new DOMRect(last.left, last.bottom, last.width, 0)], paragraph: note };
  }
  const plot = main.querySelectorAll("img")[figures.findIndex((name) => ["projection", "segments"].includes(name))];
  yield {
    kind: "block",
    label: "Name the axes and classes",
    boxes: boxesOf(plot),
    fields: [
      ...Object.entries(axes).map(([key, label]) => ({ option: "axis", key, label })),
      ...classes.slice(0, MOST_CLASSES).map((key) => ({ option: "class_label", key, label: key })),
    ],
  };
  for (const name of main.querySelectorAll("i")) {
    if (!Object.hasOwn(names, name.textContent)) continue;
    const [option, key] = names[name.textContent];
    const fields = [{ option, key, label: key }];
    yield { kind: "name", label: `Rename ${key}`, boxes: [name.getClientRects()[0]], fields };
  }
}

function field({ option, key, label }, at) {
  const given = state.choices[option];
  const value = key === undefined ? given : given && Object.hasOwn(given, key) && given[key];
  const input = make("input", { id: `editor-${at}`, value: value || "", autocomplete: "off" });
  Object.assign(input.dataset, { option, live: "" }, key === undefined ? {} : { key });
  return make("div", { className: "field" }, make("label", { htmlFor: input.id }, label), input);
}

/** Its fields are sent like any in the panel, since they carry `data-option`. */
function openEditor(spot, box) {
  closeEditor();
  editor = make("form", { className: spot.paragraph ? "editor writing" : "editor", ariaLabel: spot.label });
  editor.dataset.spot = spot.label;
  const actions = make("div", { className: "actions" }, make("button", { className: "primary" }, "Done"));
  if (spot.paragraph) {
    const own = state.choices[spot.paragraph];
    const text = make("textarea", { value: own ?? spot.ours ?? "", ariaLabel: "Your paragraph", placeholder: "Write in your own words." });
    Object.assign(text.dataset, { option: spot.paragraph, live: "" });
    const clear = make("button", { type: "button" }, spot.ours ? "Restore the original" : "Remove");
    clear.onclick = () => {
      text.value = "";
      text.dispatchEvent(new Event("input", { bubbles: true }));
      closeEditor();
    };
    actions.append(clear, make("small", {}, "A blank line starts a new paragraph."));
    editor.append(text);
  } else {
    editor.append(...spot.fields.map(field));
  }
  editor.append(actions);
  editor.onsubmit = (event) => {
    event.preventDefault();
    closeEditor();
  };
  frame.parentElement.append(editor);
  place(box);
  editor.elements[0].focus();
  editor.scrollIntoView({ block: "nearest" });
}

/** A paragraph is written over, and anything else from just below it. */
function place(box) {
  if (editor.matches(".writing")) {
    put(editor, { ...box, height: undefined });
    editor.elements[0].style.minHeight = `${box.height + 12}px`;
  } else {
    const left = Math.min(box.left, editor.parentElement.clientWidth - editor.offsetWidth - 8);
    put(editor, { left, top: box.top + box.height + 6 });
  }
}

function closeEditor() {
  if (!editor) return;
  const spot = [...document.querySelectorAll(".spot")].find((one) => one.dataset.spot === editor.dataset.spot);
  if (editor.contains(document.activeElement)) spot?.focus({ preventScroll: true });
  editor.remove();
  editor = undefined;
}

window.addEventListener("resize", layOut);
document.addEventListener("keydown", (event) => event.key === "Escape" ? closeEditor() : printInstead(event));
document.addEventListener("pointerdown", ({ target }) => target.closest(".editor") || closeEditor());
