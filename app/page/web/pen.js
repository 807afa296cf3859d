// A canvas with the page's colours, the camera, and a size unit that grows with the page's text.

const COLOURS = ["ground", "grid", "text", "muted", "blue", "red", "neutral", "other", "flash", "bad", "place"];

export class Pen {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    const style = getComputedStyle(document.documentElement);
    this.family = style.fontFamily;
    this.colours = Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)]));
  }

  /** Wipe the canvas for a new picture. `em` is the height of the page's text in pixels. */
  start(camera, em) {
    Object.assign(this, { camera, em });
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    // Whole pixels, since a canvas that is stretched by a fraction of one is blurred.
    Object.assign(this.canvas.style, { width: `${camera.width}px`, height: `${camera.height}px` });
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, camera.width, camera.height);
  }

  /** Draw the path that `build` makes, with a `stroke` colour, a `fill` colour or both. */
  draw({ stroke, fill, width = 1, alpha = 1, dash = [] }, build) {
    const { context } = this;
    context.globalAlpha = alpha;
    context.beginPath();
    build(context);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.lineJoin = "bevel";
      context.setLineDash(dash);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  circle({ x, y }, radius, style) {
    this.draw(style, (context) => context.arc(x, y, radius, 0, 2 * Math.PI));
  }

  polyline(points, style) {
    this.draw(style, (context) => {
      for (const { x, y } of points) context.lineTo(x, y);
      if (style.closed) context.closePath();
    });
  }

  /** The path that a craft flew between two times. Steps of under two pixels are saved up. */
  path(craft, begin, end, style) {
    let [lastX, lastY] = [0, 0];
    this.draw(style, (context) =>
      craft.trace(begin, end, (east, north, first) => {
        const [x, y] = [this.camera.screenX(east), this.camera.screenY(north)];
        if (first) context.moveTo(x, y);
        else if (Math.abs(x - lastX) + Math.abs(y - lastY) > 2) context.lineTo(x, y);
        else return;
        [lastX, lastY] = [x, y];
      }),
    );
  }

  font(size, weight = 400) {
    return `${weight} ${(size * this.em).toFixed(1)}px ${this.family}`;
  }

  text(text, x, y, colour, align = "left") {
    Object.assign(this.context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
    this.context.fillText(text, x, y);
  }
}
