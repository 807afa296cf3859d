// Words, times and units as an aviator reads them.

const AVIATION = {
  range: { unit: "nm", size: 1852, digits: 1 },
  height: { unit: "ft", size: 0.3048, digits: 0 },
  speed: { unit: "kt", size: 1852 / 3600, digits: 0 },
};
const METRIC = {
  range: { unit: "m", size: 1, digits: 1 },
  height: { unit: "m", size: 1, digits: 1 },
  speed: { unit: "m/s", size: 1, digits: 1 },
};
const SIGNS = { achieved: "✓", kept: "✓", failed: "✕", broken: "✕", unknown: "?", not_called: "–" };
const ACRONYMS = /\b(oca|dca|cas|csar|sead|tot|cap|sam|id)\b/g;
const DAY = 86_400;

const two = (value) => String(Math.floor(value)).padStart(2, "0");

/** `time_on_target` as `Time on target`. */
export function words(name) {
  const text = name.replaceAll("_", " ").replace(ACRONYMS, (acronym) => acronym.toUpperCase());
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function verdictText(verdict) {
  return `${SIGNS[verdict]} ${words(verdict)}`;
}

export function isFailure(verdict) {
  return verdict === "failed" || verdict === "broken";
}

export function duration(seconds) {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min${whole % 60 ? ` ${whole % 60} s` : ""}`;
  return `${Math.floor(whole / 3600)} h ${two((whole / 60) % 60)} min`;
}

export function bearing(degrees) {
  const whole = ((Math.round(degrees) % 360) + 360) % 360;
  return `${String(whole || 360).padStart(3, "0")}°`;
}

export function number(value, digits = 0) {
  const rounded = Number(value.toFixed(digits)) + 0;
  return rounded.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Formats for one recording: its clock, and the units that suit its size. */
export class Format {
  constructor({ epoch, metric }) {
    this.epoch = epoch === null ? null : Date.parse(epoch) / 1000;
    this.units = metric ? METRIC : AVIATION;
    this.zone = epoch === null ? "" : "Z";
  }

  /** The time of day in UTC, or the recording's own seconds as h:mm:ss. */
  clock(time) {
    const whole = Math.round(time + (this.epoch ?? 0));
    const seconds = this.epoch === null ? Math.abs(whole) : ((whole % DAY) + DAY) % DAY;
    const sign = this.epoch === null && whole < 0 ? "−" : "";
    return `${sign}${two(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
  }

  span({ begin, end }) {
    return `${this.clock(begin)} – ${this.clock(end)}`;
  }

  /** An ISO 8601 instant, or null if the recording has no date. */
  instant(time) {
    return this.epoch === null ? null : new Date(Math.round((this.epoch + time) * 1000)).toISOString();
  }

  /** An SI value as a `range`, a `height` or a `speed`, with its unit. */
  quantity(kind, value) {
    const { unit, size, digits } = this.units[kind];
    return `${number(value / size, digits)} ${unit}`;
  }
}
