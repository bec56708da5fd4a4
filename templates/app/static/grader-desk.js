// The desk's keys and buttons. The server says what each does, and which verdict comes next.

import { ask, complain } from "./app.js";
import { Draft, fields, watch } from "./grader.js";
import { Viewer } from "./grader-viewer.js";

const $ = (id) => document.getElementById(id);
const panel = $("panel");
const viewer = new Viewer($("frames"), onKey);
let state;
let typedIn;
let awaitsField = false;

// Each action waits for the last, so that quick keys each meet the verdict that was next.
let queue = Promise.resolve();
function inTurn(action) {
  queue = queue.then(action).catch((error) => complain(error.message));
}

const spot = () => ({ student: state.student, criterion: state.criterion, by: state.by, stop: state.stop });

const draft = new Draft((url, body) => {
  const field = typedIn;
  field.defaultValue = field.value;
  field.dataset.continues = "yes";
  inTurn(async () => {
    const { kept } = await ask(url, body).catch((error) => {
      field.defaultValue = body.get("was");
      if (field.isConnected) holdText(field, 0); // It is tried again with the next action.
      throw error;
    });
    $("said").textContent = kept ? "Saved, after what was written elsewhere" : "Saved";
    $("undo").disabled = false;
    if (kept && field.isConnected) {
      field.value = kept + field.value;
      field.defaultValue = kept + field.defaultValue;
      holdText(field);
    }
  });
});

function holdText(field, pause) {
  typedIn = field;
  const { continues } = field.dataset;
  draft.hold("text", { ...spot(), [field.id]: field.value, was: field.defaultValue, continues }, pause);
}

function act(request) {
  draft.flush();
  inTurn(async () => {
    const fresh = await request();
    complain();
    show(fresh);
  });
}

const look = (changes) => ask(`panel?${new URLSearchParams({ ...spot(), ...changes })}`);
const go = (changes) => act(() => look(changes()));
const post = (url, values = {}) => act(() => ask(url, fields({ ...spot(), alike: $("alike")?.checked ? "yes" : "", ...values })));

function show(fresh, moves = true) {
  const scrolled = panel.querySelector(".scrolls")?.scrollTop ?? 0;
  const focused = document.activeElement.matches("button, a") ? document.activeElement.id : "";
  const isSame = state?.student === fresh.student && state.criterion === fresh.criterion;
  const wasPointing = JSON.stringify(state?.evidence);
  const said = $("said")?.textContent;
  state = fresh;
  panel.innerHTML = state.panel;
  panel.querySelector(".scrolls").scrollTop = scrolled;
  history.replaceState(null, "", `?${new URLSearchParams(spot())}`);
  if (moves) {
    panel.querySelector(state.finished ? ".finished" : ".current").scrollIntoView({ block: "nearest" });
    const told = [$("said"), panel.querySelector(".current .title"), panel.querySelector(".question")];
    $("announced").textContent = [state.student, ...told.map((one) => one?.textContent)].filter(Boolean).join(". ");
  } else {
    $("said").textContent = said;
  }
  ((state.finished && $("hand-back")) || $(focused) || panel).focus({ preventScroll: true });
  if (!isSame || wasPointing !== JSON.stringify(state.evidence)) showFile(state.evidence?.file);
}

async function showFile(file) {
  const { files, evidence, upcoming, student } = state;
  $("file").replaceChildren(...files.map((name, n) => new Option(name, n, false, n === file)));
  $("file").hidden = $("original").hidden = !evidence;
  $("original").href = `original?${new URLSearchParams({ student, file })}`;
  await viewer.show(evidence, file);
  if (upcoming && state.student === student) viewer.prepare(upcoming);
}

function step(list, current, by) {
  return list.at((list.indexOf(current) + by) % list.length);
}

const toStudent = (student) => ({ student, criterion: state.by === "criterion" ? state.criterion : "" });
const students = () => [...$("student").options].map((option) => option.value);
const criteria = () => [...panel.querySelectorAll("[data-criterion]")].map((row) => row.dataset.criterion);

/** What is typed before the field is there must not be taken for commands. */
const enter = (id) => () => {
  awaitsField = true;
  inTurn(() => {
    awaitsField = false;
    const field = $(id);
    field.focus();
    if (id === "note" || id === "comment") field.selectionStart = field.value.length;
    else if (id === "student") field.showPicker?.();
    else field.select();
  });
};

const ACTIONS = {
  previous: () => go(() => toStudent(step(students(), state.student, -1))),
  following: () => go(() => toStudent(step(students(), state.student, 1))),
  reset: () => post("reset"),
  undo: () => post("undo"),
  look: () => showFile(state.evidence?.file),
  keys: () => $("keys").showModal(),
};

const KEYS = {
  1: () => post("verdict", { status: "met" }),
  2: () => post("verdict", { status: "missed" }),
  3: () => post("verdict", { status: "not-applicable" }),
  4: enter("points"),
  0: ACTIONS.reset,
  u: ACTIONS.undo,
  a: () => inTurn(() => $("alike")?.click()),
  n: enter("note"),
  c: enter("comment"),
  p: enter("pages"),
  s: enter("student"),
  f: () => state.evidence && showFile(($("file").selectedIndex + 1) % state.files.length),
  "?": ACTIONS.keys,
  Enter: () => go(() => ({ skip: "yes" })),
  ArrowLeft: ACTIONS.previous,
  ArrowRight: ACTIONS.following,
  ArrowUp: () => go(() => ({ criterion: step(criteria(), state.criterion, -1) })),
  ArrowDown: () => go(() => ({ criterion: step(criteria(), state.criterion, 1) })),
};

/** These may be held down. */
const VIEWING_KEYS = {
  " ": (event) => viewer.scroll(event.shiftKey ? -0.85 : 0.85),
  PageDown: () => viewer.scroll(0.85),
  PageUp: () => viewer.scroll(-0.85),
  j: () => viewer.scroll(0.15),
  k: () => viewer.scroll(-0.15),
  "+": () => viewer.zoom(1),
  "=": () => viewer.zoom(1),
  "-": () => viewer.zoom(-1),
};

function onKey(event) {
  const { target, isComposing, key: pressed = "" } = event; // Choosing an offered note has no key.
  const key = pressed.length === 1 ? pressed.toLowerCase() : pressed;
  if ($("keys").open || isComposing || awaitsField) return;
  if (target.matches("input:not([type=checkbox]), textarea, select")) {
    // A closed list would change at the first letter, and leave the others to act as commands.
    if (target.matches("select") && /^(.|Arrow.*)$/.test(key) && target.showPicker) {
      event.preventDefault();
      target.showPicker();
    }
    if (key === "Escape" || (key === "Enter" && target.id === "note")) panel.focus();
    return;
  }
  const isUndo = key === "z" && (event.ctrlKey || event.metaKey);
  if (!isUndo && (event.ctrlKey || event.metaKey || event.altKey)) return;
  if ((key === "Enter" || key === " ") && target.matches("button, a, input")) return;
  const action = isUndo ? ACTIONS.undo : KEYS[key] ?? VIEWING_KEYS[key];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key in VIEWING_KEYS) action(event);
}

document.addEventListener("keydown", onKey);

document.querySelector(".desk").addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  const { status, criterion, zoom, do: name } = button?.dataset ?? {};
  if (button && detail) panel.focus(); // After a click, Enter and Space are the desk's again.
  if (status && detail > 1) return; // A double click would decide the next verdict unseen.
  if (status) post("verdict", { status });
  else if (criterion) go(() => ({ criterion }));
  else if (zoom) viewer.zoom(Number(zoom));
  else if (name) ACTIONS[name]();
});

panel.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.id === "partial") return post("verdict", { points: $("points").value });
  $("said").textContent = "Marking it again…";
  post("pages", { pages: $("pages").value });
  inTurn(() => { if ($("said").textContent.endsWith("…")) $("said").textContent = ""; });
});

panel.addEventListener("input", ({ target }) => {
  if (target.id === "note" || target.id === "comment") holdText(target);
});

panel.addEventListener("focusout", () => draft.flush());

panel.addEventListener("change", ({ target: { id, value } }) => {
  if (id === "student") go(() => toStudent(value));
  else if (id === "by" || id === "stop") go(() => ({ [id]: value }));
});

$("file").addEventListener("change", () => {
  showFile($("file").selectedIndex);
  panel.focus();
});

const isBusy = () => document.activeElement.matches("input, textarea, select") || $("keys").open || $("alike")?.checked;
watch(() => state.revision, () => inTurn(async () => {
  const fresh = isBusy() ? null : await look({});
  if (fresh && !isBusy()) show(fresh, false);
}));

show(JSON.parse(document.querySelector(".desk").dataset.state));
