// What both sides share: requests, progress and dropped files.

const STOPPED = "The app has stopped. Start it again with 'kddreport app' and open the new link: "
  + "your work is kept.";

class Refusal extends Error {}

/** Shows a message under the bar; with none, takes it away. */
export function complain(message = "") {
  const place = document.getElementById("trouble");
  place.textContent = message;
  place.hidden = !message;
}

/** The JSON answer to a GET, or to a POST of `body`. A refusal is thrown, with its message. */
export async function ask(url, body) {
  const headers = { Accept: "application/json" };
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(url, { method, headers, body: isJson ? JSON.stringify(body) : body })
    .catch(() => { throw new Refusal(STOPPED); });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

function show(panel, stage, share) {
  panel.hidden = false;
  panel.querySelector("span").textContent = stage;
  const bar = panel.querySelector("progress");
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
}

/** Waits for a job, showing its progress in `panel` unless it ends at once. */
export async function follow(job, panel) {
  panel.querySelector("button").onclick = () => ask(`/jobs/${job}/cancel`, {});
  try {
    for (let state; !(state = await ask(`/jobs/${job}`)).ended; ) show(panel, state.stage, state.share);
  } finally {
    panel.hidden = true;
  }
}

/** Sends a form with files, and goes where the answer's `next` says. Fetch would tell no progress. */
function upload(form, submitter) {
  const body = new FormData(form, submitter);
  const largest = Number(document.body.dataset.largestUpload);
  const size = [...body.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (size > 0.99 * largest) {
    return complain(`That is more than the ${largest / 2 ** 30} GB that can be dropped here. `
      + "Name it when you start the app instead: kddreport app FILE");
  }
  const panel = form.querySelector(".progress");
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.onprogress = (event) => show(panel, "Copying", event.loaded / event.total);
  panel.querySelector("button").onclick = () => request.abort();
  request.onerror = () => complain("The file could not be sent. If it is a folder, zip it first. "
    + "If the app has stopped, start it again.");
  request.onload = () => {
    if (request.status === 200) location.assign(request.response.next);
    else complain(request.response?.error ?? request.statusText);
  };
  request.onloadend = () => {
    panel.hidden = true;
    for (const input of form.querySelectorAll("[data-submits]")) input.value = "";
  };
  complain();
  request.send(body);
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-upload]")) return;
  event.preventDefault();
  upload(event.target, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".drop input") || !target.files.length) return;
  if (target.matches("[data-submits]")) return target.form.requestSubmit();
  const names = [...target.files].map((file) => file.name).join(", ");
  target.parentElement.querySelector("[data-chosen]").textContent = names;
});

// A file dropped beside its zone would otherwise take the app's place in the tab.
function zoneOf(event) {
  const zones = [...document.querySelectorAll(".drop")].filter((zone) => zone.offsetParent);
  return event.target.closest?.(".drop") ?? zones[0];
}

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const zone = zoneOf(event);
    zone?.classList.toggle("over", type === "dragover");
    if (!zone || type !== "drop") return;
    const input = zone.querySelector("input");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

window.addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  complain(event.reason.message);
});

// The cookie holds the token from here on, so it need not stay in the address or the history.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

for (const panel of document.querySelectorAll("[data-job]")) {
  follow(panel.dataset.job, panel).then(() => location.reload());
}
