// The timeline's lanes: one for each flight, which opens into its aircraft.

import { select } from "./actions.js";
import { fill, h, refill } from "./dom.js";
import { words } from "./format.js";
import { row } from "./marks.js";
import { extent } from "./numbers.js";

/** A flight does what its lead does. When the lead is gone, the next in line takes over. */
function flightActivities(members) {
  const periods = [];
  let from = -Infinity;
  for (const craft of members) {
    const flown = craft.activities.filter(({ begin, end }) => !craft.isLost((begin + end) / 2) && end > from);
    periods.push(...flown.map((period) => ({ ...period, begin: Math.max(period.begin, from) })));
    from = periods.at(-1)?.end ?? from;
  }
  return periods;
}

/** A loss is drawn over its lane, and would otherwise hide part of an activity's name. */
function cutAtLosses(period, craft) {
  const losses = craft
    .map(({ lost }) => lost)
    .filter((time) => time !== null && period.begin < time && time < period.end);
  const edges = [period.begin, ...losses.sort((one, other) => one - other), period.end];
  return edges.slice(1).map((end, index) => ({ ...period, begin: edges[index], end }));
}

export class Lanes {
  #open = new Set();
  #lanes = [];

  constructor(element, app) {
    Object.assign(this, { element, app });
  }

  render(axis = this.axis) {
    this.axis = axis;
    this.#lanes = [];
    refill(
      this.element,
      this.app.sortie.flights.map((flight, index) => this.#flight(flight, index)),
    );
    this.highlight();
  }

  /** Mark the selected lanes, and the span of the chosen node on each of them. */
  highlight() {
    const { selection, node } = this.app.state;
    for (const { craft, element, band } of this.#lanes) {
      const selected = craft.some((one) => selection.includes(one));
      element.classList.toggle("selected", selected);
      fill(band, selected && node && h("div.band", { style: this.axis.over(node) }));
    }
  }

  reveal() {
    this.element.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  }

  #toggle(flight) {
    if (!this.#open.delete(flight)) this.#open.add(flight);
    this.render();
  }

  #flight(flight, index) {
    const { name, role, members } = flight;
    const open = this.#open.has(flight);
    const properties = {
      "aria-expanded": String(open),
      "aria-label": `Aircraft of ${name}`,
      "data-key": `open ${index}`,
    };
    const twisty = members.length > 1 && h("button.twisty", { ...properties, onclick: () => this.#toggle(flight) });
    const lane = this.#lane(members, twisty, [name, " ", h("small", role && words(role))]);
    const own = open ? members.map((craft) => this.#lane([craft], null, craft.name)) : [];
    for (const element of own) element.classList.add("member");
    return [lane, own];
  }

  #lane(craft, twisty, title) {
    const { app, axis } = this;
    const activity = (period) => {
      const name = words(period.name);
      const properties = {
        "data-name": period.name,
        style: axis.over(period),
        title: `${name}: ${app.format.span(period)}`,
      };
      return h("div.span.activity", properties, h("span", name));
    };
    const loss = ({ name, lost }) =>
      lost !== null &&
      axis.holds({ time: lost }) &&
      h(
        "span.tick.loss",
        { style: { left: axis.percent(lost) }, title: `${name} is lost at ${app.format.clock(lost)}` },
        "✕",
      );
    const periods = (craft.length > 1 ? flightActivities(craft) : craft[0].activities).flatMap((period) =>
      cutAtLosses(period, craft),
    );
    const [begin, end] = extent(craft.flatMap((one) => [one.begin, one.end]));
    const [seen, band] = [h("div.seen", { style: axis.over({ begin, end }) }), h("div")];
    const heading = [twisty, h(`button.name.${craft[0].tone}`, title)];
    const element = row(
      heading,
      seen,
      periods.filter((period) => axis.holds(period)).map(activity),
      craft.map(loss),
      band,
    );
    element.addEventListener("click", (event) => {
      if (event.target !== twisty) this.#choose(event, craft, element.lastChild);
    });
    this.#lanes.push({ craft, element, band });
    return element;
  }

  /** A click on a lane selects its aircraft, and the node of the situation tree that lies under the pointer. */
  #choose(event, craft, track) {
    const { state, portfolio } = this.app;
    select(this.app, craft, event.shiftKey);
    if (event.shiftKey || !track.contains(event.target)) return;
    const time = this.axis.timeAt(event, track);
    const present = craft.filter((one) => one.at(time));
    if (present.length) state.set({ node: portfolio.tree(state.tree).nodeOf(present, time) });
  }
}
