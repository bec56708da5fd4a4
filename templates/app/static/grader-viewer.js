// Shows a submission in a frame in which nothing runs, and marks the evidence in it from outside.

const PAGE_WIDTH = 850;
const ANCHOR = 20; // Letters of a quote that are enough to know a piece of it by.
const KEPT_FRAMES = 4;
const PICTURES = "img:not([data-page]), .kdd-pdf rect, svg:not(.kdd-pdf svg), .kdd-absent";

/** Only letters and digits are compared: spaces, hyphens and accents differ between the readings. */
const letters = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]|\p{Lm}/gu, "");
const follows = (a, b) => a === b || Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_PRECEDING);

/** A range's own boxes take no account of how the line was stretched to its printed width. */
function boxInLine(line, from, to) {
  const { top, height } = line.getBoundingClientRect();
  const { a: scale, e: origin } = line.ownerSVGElement.getScreenCTM();
  const count = line.getNumberOfChars();
  const upTo = (end) => (end && count ? line.getSubStringLength(0, Math.min(end, count)) / line.getSubStringLength(0, count) : 0);
  const [left, right] = [from, to].map((end) => Number(line.getAttribute("x")) + upTo(end) * line.getAttribute("textLength"));
  return { top, height, left: origin + scale * left, width: scale * (right - left) };
}

class Frame {
  constructor(holder, query, onKey) {
    this.element = Object.assign(document.createElement("iframe"), { title: "The submission", src: `view?${query}` });
    this.element.sandbox = "allow-same-origin";
    this.loaded = new Promise((resolve) => this.element.addEventListener("load", resolve, { once: true }))
      .then(() => this.#prepare(query, onKey));
    holder.append(this.element);
  }

  #prepare(query, onKey) {
    this.page = this.element.contentDocument;
    if (!this.page) return;
    this.page.addEventListener("keydown", onKey);
    this.page.addEventListener("scroll", () => this.#fetchPages());
    this.query = query;
    this.starts = [];
    this.text = "";
    const walker = this.page.createTreeWalker(this.page.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const own = node.parentElement.closest("style") ? "" : letters(node.data);
      if (own) this.starts.push([this.text.length, node]);
      this.text += own;
    }
  }

  /** A frame without scripts ignores loading="lazy". */
  #fetchPages() {
    const height = this.element.clientHeight;
    for (const picture of this.page.querySelectorAll("img[data-page]:not([src])")) {
      const { top, bottom } = picture.getBoundingClientRect();
      if (bottom > -height / 2 && top < 1.5 * height) picture.src = `page?${this.query}&page=${picture.dataset.page}`;
    }
  }

  /** The node and offset of a letter of `this.text`. */
  #position(index) {
    const [start, node] = this.starts.findLast(([first]) => first <= index);
    let [seen, offset] = [start, 0];
    for (const character of node.data) {
      if ((seen += letters(character).length) > index) break;
      offset += character.length;
    }
    return [node, offset];
  }

  #occurrences(wanted) {
    const found = [];
    for (let at = -1; wanted && found.length < 200 && (at = this.text.indexOf(wanted, at + 1)) >= 0; ) found.push(at);
    return found;
  }

  /** The element at which "page 3", "cell 7, line 2" or "paragraph 2 under “Title”" begins. */
  #opening(place) {
    const title = place.match(/“(.*?)…?”/);
    if (title) {
      const named = this.#occurrences(letters(title[1])).map((at) => this.#position(at)[0].parentElement);
      return named.find((one) => one.closest("h1, h2, h3, h4, h5, h6")) ?? named.at(-1);
    }
    const [, unit, number] = place.match(/^(page|cell|line) (\d+)/) ?? [];
    return this.#places(unit).findLast((one) => Number(one.dataset.place.split(" ")[1]) <= Number(number));
  }

  #places(unit) {
    return [...this.page.querySelectorAll(`[data-place^="${unit} "]`)];
  }

  #next(opening) {
    const others = opening.dataset.place ? "[data-place]" : "h1, h2, h3, h4, h5, h6";
    return [...this.page.querySelectorAll(others)].find((one) => !opening.contains(one) && follows(one, opening));
  }

  /** The quote's first occurrence from `opening` on, in pieces if a figure or a footer parts it. */
  #ranges(quote, opening) {
    const wanted = letters(quote);
    const nearest = (piece) => {
      const found = this.#occurrences(piece);
      return found.find((at) => !opening || follows(this.#position(at)[0], opening)) ?? found.at(-1);
    };
    const ranges = [];
    for (let done = 0, end; done < wanted.length; ) {
      const piece = wanted.slice(done, done + ANCHOR);
      if (done && piece.length < 6) break;
      const start = end === undefined ? nearest(wanted.slice(done)) ?? nearest(piece) : this.text.indexOf(piece, end);
      if (!(start >= 0) || start - end > 1500) {
        done += 1;
        continue;
      }
      for (end = start; done < wanted.length && this.text[end] === wanted[done]; end++) done++;
      const range = this.page.createRange();
      const [node, offset] = this.#position(end - 1);
      range.setStart(...this.#position(start));
      range.setEnd(node, offset + node.data.slice(offset).match(/^.\p{P}*/su)[0].length);
      ranges.push(range);
    }
    return ranges;
  }

  #boxesOf(range) {
    const nodes = this.starts.map(([, node]) => node).filter((node) => range.intersectsNode(node));
    return nodes.flatMap((node) => {
      const from = node === range.startContainer ? range.startOffset : 0;
      const to = node === range.endContainer ? range.endOffset : node.length;
      if (node.parentElement.closest(".kdd-pdf")) return [boxInLine(node.parentElement, from, to)];
      const part = this.page.createRange();
      part.setStart(node, from);
      part.setEnd(node, to);
      return [...part.getClientRects()];
    });
  }

  #picturesAt(opening) {
    const next = opening && this.#next(opening);
    return [...this.page.querySelectorAll(PICTURES)]
      .filter((one) => !opening || (follows(one, opening) && !(next && follows(one, next))));
  }

  #draw(tag, { left, top, width, height }) {
    const root = this.page.documentElement;
    const origin = root.getBoundingClientRect();
    const box = root.appendChild(this.page.createElement(tag));
    Object.assign(box.style, { top: `${top - origin.top}px`, height: `${height}px` });
    if (width) Object.assign(box.style, { left: `${left - origin.left - 1}px`, width: `${width + 2}px` });
  }

  /** A bar beside the part that was marked. Returns where that begins. */
  #drawMarked(marked) {
    const [first, last = first] = marked.split(/ to (?=page |cell |line |paragraph |heading )/).map((one) => this.#opening(one));
    if (!first || !last) return first;
    const { top } = first.getBoundingClientRect();
    const bottom = this.#next(last)?.getBoundingClientRect().top ?? this.page.body.getBoundingClientRect().bottom;
    this.#draw("kdd-marked", { top, height: bottom - top });
    return first;
  }

  async point({ place, quote, marked }, scrolls = true) {
    await this.loaded;
    if (!this.page) return;
    await this.page.fonts.ready;
    for (const old of this.page.querySelectorAll("kdd-mark, kdd-picture, kdd-marked")) old.remove();
    const start = this.#drawMarked(marked);
    const opening = this.#opening(place);
    // The quote of a picture is its description and its file's name, which the page does not show.
    const there = place ? this.#picturesAt(opening) : [];
    const quoted = there.filter((one) => quote && letters(one.dataset.about ?? "") === letters(quote));
    const words = quoted.length ? [] : this.#ranges(quote, opening ?? start).flatMap((range) => this.#boxesOf(range));
    const pictures = (quoted.length || words.length ? quoted : there).map((one) => one.getBoundingClientRect());
    for (const box of words) this.#draw("kdd-mark", box);
    for (const box of pictures) this.#draw("kdd-picture", box);
    const height = this.element.clientHeight;
    // Words stand low, since a caption's picture is above it.
    const [top, share] = words.length ? [words[0].top, 0.55] : pictures.length ? [pictures[0].top, 0.2]
      : [(opening ?? start ?? this.page.body).getBoundingClientRect().top, 0.02];
    if (scrolls) this.element.contentWindow.scrollBy({ top: top - share * height, behavior: "instant" });
    this.#fetchPages();
  }
}

export class Viewer {
  #frames = new Map();
  #zoom = 1;
  #shown;

  constructor(holder, onKey) {
    Object.assign(this, { holder, onKey });
    new ResizeObserver(() => this.zoom(0)).observe(holder);
  }

  /** Evidence in another of the student's files leaves only the marked part to show. */
  async show(evidence, file) {
    const frame = evidence && this.#frame(evidence, file);
    const target = evidence && {
      place: file === evidence.file ? evidence.place : "",
      quote: file === evidence.file ? evidence.quote : "",
      marked: file === evidence.report ? evidence.marked : "",
    };
    this.#shown = frame && { frame, target };
    this.holder.querySelector("p").textContent = frame ? "Opening…" : "Its files are not here. Add them on the page of the class.";
    for (const other of this.#frames.values()) if (other !== frame) other.element.classList.remove("shown");
    await frame?.point(target).finally(() => frame.element.classList.toggle("shown", this.#shown?.frame === frame));
  }

  /** Loads it out of sight, so that the next student appears at once. */
  prepare(evidence) {
    const frame = this.#frame(evidence, evidence.file);
    if (frame !== this.#shown?.frame) frame.point(evidence);
  }

  scroll(screens) {
    const element = this.#shown?.frame.element;
    element?.contentWindow.scrollBy({ top: screens * element.clientHeight });
  }

  zoom(steps) {
    this.#zoom = Math.min(Math.max(this.#zoom * 1.2 ** steps, 0.5), 3);
    this.holder.style.setProperty("--scale", this.#zoom * Math.min(this.holder.clientWidth / PAGE_WIDTH, 1.2));
    this.#shown?.frame.point(this.#shown.target, steps !== 0);
  }

  #frame({ student, version }, file) {
    const query = String(new URLSearchParams({ student, file, version }));
    const frame = this.#frames.get(query) ?? new Frame(this.holder, query, this.onKey);
    this.#frames.delete(query);
    this.#frames.set(query, frame);
    for (const [key, old] of [...this.#frames].slice(0, -KEPT_FRAMES)) {
      old.element.remove();
      this.#frames.delete(key);
    }
    return frame;
  }
}
