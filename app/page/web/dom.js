// Building elements. Strings only ever become text nodes, so a recording's words cannot become markup.

const SVG = "http://www.w3.org/2000/svg";

function furnish(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replace an element's children. Nested lists are flattened, and empty values are left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** Make an element from a name such as `span.tick.call`, an optional object of attributes and handlers, and children. */
export function h(selector, ...children) {
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return furnish(element, properties, children);
}

export function svg(tag, properties = {}, ...children) {
  return furnish(document.createElementNS(SVG, tag), properties, children);
}

/** Write text only when it has changed, which spares a layout on most frames. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Fill an element again, and give the keyboard's focus back to the control with the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function table(headings, rows) {
  const head = headings.map((heading) => h("th", { scope: "col" }, heading));
  return h("table", h("thead", h("tr", head)), h("tbody", rows));
}

/** Follow the pointer from a `pointerdown` until it is let go. */
export function drag(down, move, finish) {
  const listening = new AbortController();
  const own = (handle) => (event) => event.pointerId === down.pointerId && handle(event);
  const stop = (event) => {
    listening.abort();
    finish?.(event);
  };
  addEventListener("pointermove", own(move), listening);
  addEventListener("pointerup", own(stop), listening);
  addEventListener("pointercancel", own(stop), listening);
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
