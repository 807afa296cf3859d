// The map: two canvases, their controls, and the pointer.

import { replay, select, viewOf } from "./actions.js";
import { drawBackdrop } from "./backdrop.js";
import { Callouts } from "./callouts.js";
import { Camera } from "./camera.js";
import { drag, fill, h, svg } from "./dom.js";
import { words } from "./format.js";
import { clamp } from "./numbers.js";
import { Pen } from "./pen.js";
import { SHAPES, shapeOf } from "./symbols.js";
import { drawTraffic } from "./traffic.js";

const ZOOM_STEP = 1.5;
const SHAPE_NAMES = { other: "Other", site: "Ground", threat: "Air defence" };

function legend({ craft }) {
  const used = new Set(craft.flatMap((one) => [shapeOf(one), one.lost === null ? null : "lost"]));
  const entry = ([name, corners]) => {
    const icon = svg(
      "svg",
      { viewBox: "-1.4 -1.6 2.8 2.8", class: name },
      svg("polygon", { points: corners.join(" ") }),
    );
    return used.has(name) && h("span", icon, SHAPE_NAMES[name] ?? words(name));
  };
  return h("div.legend", Object.entries(SHAPES).map(entry));
}

class MapView {
  #callouts = new Callouts();
  #marks = [];
  #covered = [];
  #stale = false;
  #dragging = false;
  #frame = null;

  constructor(element, app) {
    Object.assign(this, { element, app, width: 1, height: 1 });
    [this.back, this.front] = [new Pen(h("canvas")), new Pen(h("canvas"))];
    this.overlays = [this.#controls(), legend(app.sortie), h("p.caption", { role: "status" })];
    fill(element, this.back.canvas, this.front.canvas, this.overlays);
    this.front.canvas.addEventListener("pointerdown", (event) => this.#press(event));
    this.front.canvas.addEventListener("pointermove", (event) => this.#hover(event));
    this.front.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => this.#measure()).observe(element);
    app.state.watch(["time"], () => this.#follow());
    app.state.watch(["caption"], () => this.#caption());
    app.state.watch(["view", "selection", "routes", "node"], () => this.#request(true));
    app.state.watch(["time", "tree", "playing"], () => this.#request(false));
  }

  get camera() {
    return new Camera(this.app.state.view ?? this.app.sortie.box, this.width, this.height);
  }

  zoom(factor, x, y) {
    this.app.state.set({ view: this.camera.zoomed(factor, this.app.sortie.box, x, y) });
  }

  /** Pan by shares of the map's width and height. */
  pan(right, down) {
    this.app.state.set({ view: this.camera.panned(-right * this.width, -down * this.height) });
  }

  /** Fit the selection, or everything if nothing is selected or it has just been fitted. */
  fit() {
    const { state } = this.app;
    const view = viewOf(this.app, state.selection, state.time - 60, state.time + 60);
    state.set({ view: JSON.stringify(view) === JSON.stringify(state.view) ? null : view });
  }

  /** While playing, keep the selection from flying off a map that was zoomed on it. */
  #follow() {
    const { state } = this.app;
    if (!state.playing || !state.view || this.#dragging) return;
    const fixes = state.selection.map((craft) => craft.at(state.time)).filter(Boolean);
    if (!fixes.length) return;
    const middle = (axis) => fixes.reduce((sum, fix) => sum + fix[axis], 0) / fixes.length;
    const { x, y } = this.camera.screen({ x: middle("x"), y: middle("y") });
    const beyond = (pixel, size) => clamp(pixel, 0.2 * size, 0.8 * size) - pixel;
    const [right, down] = [beyond(x, this.width), beyond(y, this.height)];
    if (right || down) state.set({ view: this.camera.panned(right, down) });
  }

  #controls() {
    const { state } = this.app;
    const button = (text, title, onclick) => h("button", { title, "aria-label": title, onclick }, text);
    const routes = button("Routes", "Whole routes", () => state.set({ routes: !state.routes }));
    state.watch(["routes"], () => routes.setAttribute("aria-pressed", state.routes));
    return h(
      "div.controls",

      button("−", "Zoom out", () => this.zoom(1 / ZOOM_STEP)),
      button("+", "Zoom in", () => this.zoom(ZOOM_STEP)),
      button("Fit", "Fit everything", () => state.set({ view: null })),
      routes,
    );
  }

  #caption() {
    const { state, format } = this.app;
    const { caption } = state;
    const again = h("button", { title: "Play from a minute before", onclick: () => replay(this.app) }, "Replay");
    fill(this.overlays[2], caption && [h("time", format.clock(caption.time)), h("span", caption.text), again]);
    if (this.em) this.#measure();
  }

  #measure() {
    if (!this.element.clientWidth) return;
    [this.width, this.height] = [this.element.clientWidth, this.element.clientHeight];
    this.em = Number.parseFloat(getComputedStyle(this.element).fontSize);
    this.#covered = this.overlays.map(({ offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }) => {
      return { left, top, right: left + offsetWidth, bottom: top + offsetHeight };
    });
    this.#covered.push({ left: 0, right: 10 * this.em, top: this.height - 2.5 * this.em, bottom: this.height });
    this.#request(true);
  }

  #request(backdrop) {
    this.#stale ||= backdrop;
    this.#frame ??= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#frame = null;
    if (!this.em) return;
    if (this.#stale) {
      this.back.start(this.camera, this.em);
      drawBackdrop(this.back, this.app);
      this.#stale = false;
    }
    this.front.start(this.camera, this.em);
    this.#marks = drawTraffic(this.front, this.app);
    this.#callouts.draw(this.front, this.#marks, this.app.sortie.places, this.#covered);
  }

  #craftUnder({ offsetX, offsetY }) {
    const distance = ({ x, y }) => Math.hypot(x - offsetX, y - offsetY);
    const near = this.#marks.filter((mark) => distance(mark) < 1.2 * this.em);
    return near.sort((one, other) => distance(one) - distance(other))[0]?.craft;
  }

  #hover(event) {
    const craft = this.#craftUnder(event);
    this.front.canvas.title = craft?.name ?? "";
    this.front.canvas.classList.toggle("over", Boolean(craft));
  }

  #press(down) {
    const { camera } = this;
    const craft = this.#craftUnder(down);
    let moved = false;
    const move = (event) => {
      const [right, below] = [event.clientX - down.clientX, event.clientY - down.clientY];
      moved ||= Math.hypot(right, below) > 4;
      if (moved) this.app.state.set({ view: camera.panned(right, below) });
    };
    this.#dragging = true;
    drag(down, move, () => {
      this.#dragging = false;
      if (!moved) select(this.app, craft ? [craft] : [], down.shiftKey);
    });
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode ? 30 * event.deltaY : event.deltaY;
    this.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
  }
}

export function mountMap(element, app) {
  return new MapView(element, app);
}
