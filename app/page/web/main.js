// Where the page starts: unpack the debrief, make the store, and mount each view on it.

import { mountBanner } from "./banner.js";
import { Format } from "./format.js";
import { mountInspector } from "./inspector.js";
import { mountKeys } from "./keys.js";
import { followLink } from "./link.js";
import { mountMap } from "./map.js";
import { mountPanel } from "./panel.js";
import { mountPlayer, SPEEDS } from "./player.js";
import { Portfolio } from "./portfolio.js";
import { mountReport } from "./report.js";
import { Review } from "./review.js";
import { loadSortie } from "./sortie.js";
import { State } from "./state.js";
import { mountTimeline } from "./timeline.js";

/** At first the whole sortie plays in about this many seconds. */
const SHOWING = 120;

/** More seconds of flight than this would hide the map under its whole routes. */
const LONGEST_ROUTES = 40 * 3600;

const element = (id) => document.getElementById(id);

function start(sortie) {
  const speed = SPEEDS.findLast((value) => value * SHOWING <= sortie.end - sortie.begin) ?? 1;
  const flown = sortie.aircraft.reduce((sum, { begin, end }) => sum + end - begin, 0);
  const state = new State({ playing: false, speed, routes: flown < LONGEST_ROUTES });
  const app = {
    sortie,
    state,
    format: new Format(sortie),
    review: new Review(sortie, state),
    portfolio: new Portfolio(sortie),
  };
  followLink(app);
  mountBanner(element("banner"), app);
  mountPanel(element("panel"), app);
  mountPlayer(element("player"), app);
  mountTimeline(element("timeline"), app);
  mountInspector(element("inspector"), app);
  mountReport(element("report"), app);
  mountKeys(element("help"), app, mountMap(element("map"), app));
  element("notice").remove();
}

element("notice").textContent = "Opening the debrief…";
loadSortie()
  .then(start)
  .catch((error) => {
    element("notice").textContent = `This page could not be opened. It may have been cut short on its way. (${error})`;
    throw error;
  });
