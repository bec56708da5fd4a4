// Brings a part of the page up to date without disturbing focus, typing, scrolling or folds.

const FIELDS = "input, select, textarea";
const BROWSERS_OWN = new Set(["open", "hidden", "aria-selected"]);

export function patch(place, html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  patchChildren(place, fresh.content);
}

const isSame = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

function patchChildren(old, fresh) {
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    // Moving a node would take its focus, so what stands before it goes instead.
    let match = next;
    while (child.id && match && !isSame(match, child)) match = match.nextSibling;
    if (!match || !isSame(match, child)) {
      old.insertBefore(child, next);
      continue;
    }
    while (next !== match) next = removed(next);
    next = match.nextSibling;
    patchNode(match, child);
  }
  while (next) next = removed(next);
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function patchNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.matches("[data-own]")) return;
  const { value, checked } = fresh;
  const isTyping = old === document.activeElement && old.matches("textarea, input:not([type]), [type=search]");
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (BROWSERS_OWN.has(name) || old.getAttribute(name) === wanted) continue;
    if (wanted === null) old.removeAttribute(name);
    else old.setAttribute(name, wanted);
  }
  if (!old.matches("textarea")) patchChildren(old, fresh);
  if (old.matches(FIELDS) && !isTyping) Object.assign(old, { value, checked });
}
