// The debrief as the page holds it, unpacked from the two blocks that page/facts.py and page/samples.py write.

import { Craft } from "./craft.js";

function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** Each channel is stored as the differences between whole numbers of its `quantum`. */
function decodeSamples(buffer, channels) {
  const differences = new Int32Array(buffer);
  const count = differences.length / channels.length;
  const decode = ({ name, origin, quantum }, channel) => {
    const values = new Float64Array(count);
    let total = 0;
    for (let index = 0; index < count; index++) {
      total += differences[channel * count + index];
      values[index] = origin + total * quantum;
    }
    return [name, values];
  };
  return Object.fromEntries(channels.map(decode));
}

class Sortie {
  constructor(facts, samples) {
    Object.assign(this, facts);
    this.craft = facts.craft.map((entry) => new Craft(entry, samples));
    this.byId = new Map(this.craft.flatMap((craft) => craft.ids.map((id) => [id, craft])));
    this.aircraft = this.craft.filter(({ kind }) => kind === "aircraft");
    this.weapons = this.craft.filter(({ kind }) => kind === "weapon");
    this.sites = this.craft.filter(({ kind }) => kind === "ground");
    const flightOf = (flight) => ({ ...flight, members: this.find(flight.assets) });
    this.flights = facts.flights.map(flightOf).filter(({ members }) => members.length);
    for (const flight of this.flights) for (const member of flight.members) member.flight = flight;
    // Evidence often opens with the call that set a contract going, but the crux is what came of it.
    const isCrux = ({ time, assets }) => assets.length && !this.calls.some((call) => Math.abs(call.time - time) < 1);
    for (const question of this.verdicts) question.crux = question.evidence.find(isCrux) ?? question.evidence[0];
  }

  /** The craft behind some track ids, each once. */
  find(ids) {
    return [...new Set(ids.map((id) => this.byId.get(id)).filter(Boolean))];
  }

  nameOf(id) {
    return this.byId.get(id)?.name ?? id ?? "";
  }

  /** A short name for some craft: whole flights by the flight's name, and the rest by their own. */
  describe(craft) {
    const isWhole = (flight) => flight?.members.every((member) => craft.includes(member));
    const names = [...new Set(craft.map((one) => (isWhole(one.flight) ? one.flight.name : one.name)))];
    return names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : names.join(", ");
  }
}

export async function loadSortie() {
  const [facts, buffer] = await Promise.all([unpack("facts").json(), unpack("samples").arrayBuffer()]);
  return new Sortie(facts, decodeSamples(buffer, facts.channels));
}
