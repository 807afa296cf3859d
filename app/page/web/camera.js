// A view is a box on the ground, in metres. The camera fits it to a canvas of any shape.

import { clamp } from "./numbers.js";

const MARGIN = 1.2;

export function boxAround(craft, begin, end, least) {
  let [west, east, south, north] = [Infinity, -Infinity, Infinity, -Infinity];
  const include = (x, y) => {
    [west, east] = [Math.min(west, x), Math.max(east, x)];
    [south, north] = [Math.min(south, y), Math.max(north, y)];
  };
  for (const one of craft) {
    const { x, y } = one.nearest(begin);
    include(x, y);
    one.trace(begin, end, include);
  }
  const [width, height] = [Math.max(east - west, least), Math.max(north - south, least)];
  return { x: (west + east) / 2, y: (south + north) / 2, width, height };
}

export class Camera {
  constructor(view, width, height) {
    Object.assign(this, { view, width, height });
    /** Pixels to the metre. */
    this.scale = Math.min(width / view.width, height / view.height) / MARGIN;
  }

  screenX(x) {
    return this.width / 2 + (x - this.view.x) * this.scale;
  }

  screenY(y) {
    return this.height / 2 - (y - this.view.y) * this.scale;
  }

  screen({ x, y }) {
    return { x: this.screenX(x), y: this.screenY(y) };
  }

  sees({ x, y }) {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** The view after dragging the ground by some pixels. */
  panned(right, down) {
    return { ...this.view, x: this.view.x - right / this.scale, y: this.view.y + down / this.scale };
  }

  /** The view after zooming about a pixel, within limits that `whole` sets. */
  zoomed(wanted, whole, x = this.width / 2, y = this.height / 2) {
    const ratio = Math.max(this.view.width, this.view.height) / Math.max(whole.width, whole.height);
    const factor = ratio / clamp(ratio / wanted, 1 / 2000, 4);
    const shift = 1 - 1 / factor;
    const view = this.panned((this.width / 2 - x) * shift, (this.height / 2 - y) * shift);
    return { ...view, width: view.width / factor, height: view.height / factor };
  }
}
