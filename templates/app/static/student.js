// Sends each change to the server, which answers with the panel as it should now be.

import { ask, complain, follow } from "./app.js";
import { patch } from "./patch.js";
import { print, showPage } from "./sheet.js";

const work = document.getElementById("work");
const busy = document.querySelector("#busy .progress");
const notes = document.getElementById("notes");

let queue = Promise.resolve();
let waiting = 0;
let typed;  // The field whose latest text is still to be sent.
let followed;
let search = "";

/** Requests go one at a time and in order. Keys typed meanwhile go together in the next. */
async function send(action, body) {
  sendTyped();
  waiting += 1;
  work.ariaBusy = true;
  const answer = queue.then(() => ask(`${action}?search=${encodeURIComponent(search)}`, body));
  queue = answer.catch(() => {});
  const state = await answer.finally(() => {
    waiting -= 1;
    if (!waiting) sendTyped();
  });
  // An overtaken answer would put old values back into the panel.
  await (waiting ? showPage(state) : show(state));
}

function sendTyped() {
  if (!typed) return;
  const edits = [editOf(typed)];
  typed = undefined;
  send("edit", { edits });
}

async function show(state) {
  const focused = document.activeElement;
  complain();
  patch(work, state.html);
  showTab();
  const mend = document.getElementById("mend");
  if (mend && !mend.contains(focused) && !focused.matches("[data-live]")) mend.scrollIntoView({ block: "nearest" });
  // A button that has done its work is gone, and the keyboard carries on from the next question.
  if (!focused.isConnected) work.querySelector("#mend button, .question button, [aria-selected=true]")?.focus({ preventScroll: true });
  const checking = document.getElementById("checking");
  if (checking && !checking.isFollowed) {
    checking.isFollowed = true;
    follow(checking.dataset.checking, checking.querySelector(".progress")).then(() => send("state"));
  }
  if (state.job && state.job !== followed) {
    followed = state.job;
    follow(state.job, busy).then(() => send("state"));
  }
  await showPage(state);
  work.ariaBusy = Boolean(state.job || waiting);
}

function editOf(field) {
  const value = field.type === "checkbox" ? (field.checked ? "true" : "") : field.value;
  return [field.dataset.option, value, field.dataset.key ?? null];
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-search]")) {
    search = target.value;
    send("state");
  } else if (target.matches("[data-live]")) {
    if (typed !== target) sendTyped();
    typed = target;
    if (!waiting) sendTyped();
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-option]:not([data-live])")) return;
  const adds = target.matches("[data-adds]");
  if (!adds || target.value) send("edit", { edits: [editOf(target)] });
  if (adds) target.value = "";
});

document.addEventListener("click", ({ target }) => {
  const menu = document.getElementById("downloads");
  if (menu && !target.closest("#downloads > summary")) menu.open = false;
  const button = target.closest("button");
  const { edits, answers, act, download: kind } = button?.dataset ?? {};
  if (edits) send("edit", { edits: JSON.parse(edits), answers });
  else if (act) send(act, {});
  else if (kind) download(kind);
  else if (button?.matches("[data-print]")) print();
  else if (button?.role === "tab") showTab(button.getAttribute("aria-controls"));
  else if (button && notes.contains(button)) notes.hidden = true;
});

document.addEventListener("keydown", ({ key, target }) => {
  const menu = document.getElementById("downloads");
  if (key === "Escape" && menu?.open) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step || target.role !== "tab") return;
  const tabs = [...target.parentElement.children];
  const next = tabs.at((tabs.indexOf(target) + step) % tabs.length);
  next.focus();
  next.click();
});

/** The tab is kept in the address, so that a reload returns to it. */
function showTab(wanted) {
  if (wanted) {
    history.replaceState(null, "", `?tab=${wanted}`);
    document.getElementById("scroller").scrollTop = 0;
  }
  const tabs = [...work.querySelectorAll("[role=tab]")];
  const name = new URLSearchParams(location.search).get("tab");
  const chosen = tabs.find((tab) => tab.id === `tab-${name}`) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

async function download(kind) {
  notes.hidden = true;
  await send("state");  // What was just typed belongs in the file.
  const { job } = await ask(`download/${kind}`, {});
  await follow(job, busy);
  const prepared = await ask("download");
  if (prepared.print) prepared.notes.push("This computer lacks Pango, so the browser makes the PDF: choose “Save as PDF” as the printer.");
  notes.firstElementChild.textContent = prepared.notes.join("\n");
  notes.hidden = !prepared.notes.length;
  if (prepared.file) Object.assign(document.createElement("a"), { href: "download/file", download: "" }).click();
  if (prepared.print) setTimeout(print, 100);
}

// Words typed in the last instant before a reload would otherwise be lost.
window.addEventListener("pagehide", () => {
  if (typed) navigator.sendBeacon("edit", new Blob([JSON.stringify({ edits: [editOf(typed)] })], { type: "application/json" }));
});
// Another tab, or a spreadsheet, may have changed something meanwhile.
window.addEventListener("focus", () => send("state"));

showTab();
send("state");
