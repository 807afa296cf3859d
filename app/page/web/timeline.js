// The timeline: a ruler to scrub on, the rows of marks, the lanes, and the playhead over them all.

import { seek } from "./actions.js";
import { Axis } from "./axis.js";
import { drag, fill, h, refill } from "./dom.js";
import { Lanes } from "./lanes.js";
import { markRows, row } from "./marks.js";
import { clamp } from "./numbers.js";

/** The fewest seconds that the timeline shows. */
const SHORTEST = 20;

function showPeriod({ sortie, state }, from, length) {
  const begin = clamp(from, sortie.begin, sortie.end - length);
  state.set({ period: length < sortie.end - sortie.begin ? { begin, end: begin + length } : null });
}

/** Stretch the timeline by a factor, keeping one time in its place. */
export function zoomTime(app, factor, time) {
  const axis = new Axis(app.state.period ?? app.sortie);
  const length = Math.max(axis.length / factor, SHORTEST);
  showPeriod(app, time - clamp(axis.share(time), 0, 1) * length, length);
}

export function mountTimeline(element, app) {
  const { sortie, state, format } = app;
  const axis = () => new Axis(state.period ?? sortie);
  const [top, marks, playhead] = [row(""), h("div.marks"), h("div.playhead")];
  const ruler = top.lastChild;
  const lanes = new Lanes(h("div.lanes"), app);
  const scrub = (event) => seek(app, axis().timeAt(event, ruler));
  top.classList.add("ruler");
  fill(element, top, marks, lanes.element, h("div.overlay", playhead));

  ruler.addEventListener("pointerdown", (down) => {
    scrub(down);
    drag(down, scrub);
  });
  const onWheel = (event) => {
    event.preventDefault();
    zoomTime(app, event.deltaY < 0 ? 1.4 : 1 / 1.4, axis().timeAt(event, ruler));
  };
  ruler.addEventListener("wheel", onWheel, { passive: false });
  element.addEventListener("dblclick", (event) => event.target.closest(".track") && scrub(event));

  state.watch(["period"], () => {
    fill(ruler, axis().ruler(format, innerWidth < 820 ? 4 : 12));
    lanes.render(axis());
  });
  state.watch(["period", "labels"], () => refill(marks, markRows(app, axis())));
  state.watch(["selection", "node"], () => lanes.highlight());
  state.watch(["caption", "view"], () => (state.caption || state.node) && lanes.reveal());
  state.watch(["time"], () => {
    const shown = axis();
    if (!shown.holds({ time: state.time })) showPeriod(app, state.time - shown.length / 5, shown.length);
  });
  state.watch(["time", "period"], () => {
    playhead.style.transform = `translateX(${axis().percent(state.time)})`;
  });
}
