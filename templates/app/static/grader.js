// The grader's pages: forms, the class as it changes, and the rubric's fields.

import { ask, complain } from "./app.js";

const WATCH_MILLISECONDS = 2000;
const TYPING_MILLISECONDS = 400;

/** Calls `update` whenever the class differs from `shown()`: another tab or an editor changed it. */
export function watch(shown, update) {
  async function look() {
    if (document.hidden) return;
    const answer = await ask("revision").catch(() => null);
    if (answer && answer.revision !== shown()) await update();
  }
  window.addEventListener("focus", look);
  const again = () => setTimeout(() => look().finally(again), WATCH_MILLISECONDS);
  again();
}

export function fields(values) {
  const body = new FormData();
  for (const [name, value] of Object.entries(values)) body.set(name, value ?? "");
  return body;
}

/** Text that is saved at a pause in the typing, and at the latest as the tab closes. */
export class Draft {
  #unsent = null;
  #timer;

  constructor(send) {
    this.send = send;
    const last = () => this.#take((url, body) => navigator.sendBeacon(url, body));
    window.addEventListener("pagehide", last);
    document.addEventListener("visibilitychange", last);
  }

  hold(url, values, pause = TYPING_MILLISECONDS) {
    this.#unsent = [url, fields(values)];
    clearTimeout(this.#timer);
    if (pause) this.#timer = setTimeout(() => this.flush(), pause);
  }

  flush() {
    return this.#take(this.send);
  }

  #take(send) {
    const unsent = this.#unsent;
    this.#unsent = null;
    return unsent && send(...unsent);
  }
}

let saving = Promise.resolve();

document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-post]")) return;
  event.preventDefault();
  if (event.target.dataset.confirm && !confirm(event.target.dataset.confirm)) return;
  await saving;
  const { next } = await ask(event.target.action, new FormData(event.target, event.submitter));
  if (new URL(next, location).href === location.href) location.reload();
  else location.assign(next);
});

function keepCurrent(overview) {
  const find = document.getElementById("find");
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  function filter() {
    for (const row of overview.querySelectorAll("[data-name]")) {
      row.hidden = !plain(row.dataset.name).includes(plain(find.value));
    }
  }
  find.addEventListener("input", filter);
  find.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") overview.querySelector("[data-name]:not([hidden]) a")?.click();
  });
  watch(() => overview.dataset.revision, async () => {
    const text = await (await fetch(location.pathname)).text();
    const fresh = new DOMParser().parseFromString(text, "text/html").querySelector(".overview");
    if (!fresh || document.activeElement.matches("select")) return;
    const focused = document.activeElement.id;
    overview.dataset.revision = fresh.dataset.revision;
    for (const part of fresh.querySelectorAll("[data-live]")) {
      const old = document.getElementById(part.id);
      if (old.innerHTML !== part.innerHTML) old.replaceWith(part);
    }
    filter();
    document.getElementById(focused)?.focus({ preventScroll: true });
  });
}

function saveFields(rubric) {
  const saved = document.getElementById("saved");
  let field;
  const draft = new Draft((url, body) => {
    const input = field;
    const sent = saving.then(() => ask(url, body));
    saving = sent.then((criterion) => {
      complain();
      input.removeAttribute("aria-invalid");
      Object.assign(saved, { hidden: false, textContent: "Saved" });
      // A criterion is judged either by its phrases or by the grader, so each moves the other.
      const other = (name) => input.closest(".fields").querySelector(`[name=${name}]`) ?? {};
      if (input.name === "phrases") other("manual").checked = criterion.manual;
      if (input.name === "manual") other("phrases").value = criterion.phrases.join("; ");
    }, (error) => {
      complain(`That was not saved. ${error.message}`);
      input.setAttribute("aria-invalid", "true");
    });
  });
  // Only once the field is left: half a number or half a phrase would mark the class again.
  rubric.addEventListener("input", ({ target }) => {
    const criterion = target.closest(".fields")?.dataset.criterion;
    if (criterion === undefined) return;
    field = target;
    saved.hidden = true;
    const value = target.type === "checkbox" && !target.checked ? "" : target.value;
    draft.hold("rubric/field", { criterion, field: target.name, value }, 0);
  });
  rubric.addEventListener("change", () => draft.flush());
}

function selectLine(source, number) {
  const lines = source.value.split("\n");
  const end = lines.slice(0, number).join("\n").length;
  source.setSelectionRange(end - (lines[number - 1]?.length ?? 0), end);
  source.focus();
  source.scrollTop = source.scrollHeight * number / lines.length - source.clientHeight / 2;
}

const brokenLine = document.querySelector(".error:has(~ form .source)")?.textContent.match(/line (\d+)/);
if (brokenLine) selectLine(document.querySelector(".source"), Number(brokenLine[1]));
if (document.querySelector(".overview")) keepCurrent(document.querySelector(".overview"));
if (document.getElementById("saved")) saveFields(document.querySelector(".rubric"));
