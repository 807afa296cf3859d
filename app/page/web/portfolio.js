// The situation trees. A subtree that several of them share is stored once, in `sortie.nodes`.

class Tree {
  constructor({ root, ...facts }, sortie) {
    Object.assign(this, facts);
    this.nodes = [];
    const grow = (index, parent) => {
      const { children, ...fields } = sortie.nodes[index];
      const node = {
        confidence: 1,
        factors: [],
        ...fields,
        key: this.nodes.length,
        parent,
        craft: sortie.find(fields.assets),
      };
      this.nodes.push(node);
      node.children = children.map((child) => grow(child, node));
      return node;
    };
    this.root = grow(root, null);
    this.formations = this.nodes.filter(({ kind, name }) => kind === "object" && name === "formation");
  }

  /** The stages and objects that another tree lacks, the longest first. */
  beyond(other) {
    const shared = new Set(other.nodes.map(readingOf));
    const own = this.nodes.filter((node) => node.kind !== "segment" && !shared.has(readingOf(node)));
    return own.sort((one, next) => next.end - next.begin - (one.end - one.begin));
  }

  formationsAt(time) {
    return this.formations.filter(({ begin, end }) => begin <= time && time <= end);
  }

  /** The deepest stage or object that holds all these craft at this time. */
  nodeOf(craft, time) {
    const holds = (node) =>
      node.kind !== "segment" &&
      node.begin <= time &&
      time <= node.end &&
      craft.every((one) => node.craft.includes(one));
    const descend = (node) => {
      const child = node.children.findLast(holds);
      return child ? descend(child) : node;
    };
    return descend(this.root);
  }
}

function readingOf({ name, assets, begin, end }) {
  return `${name} ${assets} ${Math.round(begin)} ${Math.round(end)}`;
}

/** The trees, best first. Each is built when it is first asked for. */
export class Portfolio {
  #built = new Map();

  constructor(sortie) {
    this.sortie = sortie;
  }

  tree(rank) {
    if (!this.#built.has(rank)) {
      this.#built.set(rank, new Tree(this.sortie.trees[rank], this.sortie));
    }
    return this.#built.get(rank);
  }
}
