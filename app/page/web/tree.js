// The Situation tab: the tree as an outline, why each node was chosen, and the portfolio's rivals.

import { showNode } from "./actions.js";
import { fill, h, refill, table } from "./dom.js";
import { duration, number, words } from "./format.js";

/** The shapes of McMichael et al., section 4. */
const SIGNS = { stage: "□", object: "○", segment: "△" };
const OPEN_DEPTH = 3;
const MOST_DIFFERENCES = 6;

const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

function titleOf({ sortie }, node) {
  if (node.name === "force")
    return [node.side ? `${words(node.side)} force` : "No known side", `×${node.craft.length}`];
  const sameAsParent = !node.role && node.parent?.craft.length === node.craft.length;
  const who = !node.parent || sameAsParent ? "" : sortie.describe(node.craft);
  return [words(node.kind === "object" && node.role ? node.role : node.name), who];
}

function factorTable(factors) {
  const row = ({ clause, measured, cost, part }) =>
    h(
      "tr",
      h("td", h(part ? "span" : "code", clause)),
      h("td", measured),
      h("td", { class: cost > 0 ? "failed" : "achieved" }, `${cost > 0 ? "−" : "+"}${number(Math.abs(cost), 1)}`),
    );
  return table(["Clause or part", "Measured", "In favour (nats)"], factors.map(row));
}

/** The cost of every clause at or below a node. */
function costBelow({ factors, children }) {
  return [...factors.map(({ cost }) => cost), ...children.map(costBelow)].reduce((sum, cost) => sum + cost, 0);
}

function explanation(app, node) {
  const { sortie, format } = app;
  const part = (child) => ({
    clause: titleOf(app, child).join(" "),
    measured: "its clauses",
    cost: costBelow(child),
    part: true,
  });
  const rows = [...node.factors, ...node.children.map(part).filter(({ cost }) => cost)];
  const facts = [node.task && `To ${node.task}`, node.intent, node.category && `category ${node.category}`].filter(
    Boolean,
  );
  return [
    h("h2", `Why “${titleOf(app, node)[0]}”?`, h("small", `${percent(node.confidence)} confident`)),
    h("p", `${sortie.describe(node.craft)}: ${format.span(node)} (${duration(node.end - node.begin)})`),
    h("p.muted", facts.join(" · ")),
    rows.length
      ? factorTable(rows)
      : h("p.muted", "No clause bears on this. It is the plainest reading of the tracks."),
  ];
}

function rivals(app) {
  const { sortie, state, portfolio } = app;
  const button = ({ probability, mission }, rank) => {
    const onclick = () => state.set({ tree: rank, node: null });
    const properties = {
      "aria-pressed": String(rank === state.tree),
      "data-key": `rank ${rank}`,
      title: mission,
      onclick,
    };
    return h("button", properties, rank ? `Rival ${rank} ` : "Best ", h("small", percent(probability)));
  };
  const difference = (sign, nodes) =>
    nodes.slice(0, MOST_DIFFERENCES / 2).map((node) => {
      const text = `${sign} ${words(node.name)}, ${sortie.describe(node.craft)}`;
      return h(
        "li",
        h("button.row", { onclick: () => showNode(app, node) }, h("time", app.format.clock(node.begin)), text),
      );
    });
  const [best, shown] = [portfolio.tree(0), portfolio.tree(state.tree)];
  const differences = [...difference("Adds:", shown.beyond(best)), ...difference("Lacks:", best.beyond(shown))];
  return [
    h("div.buttons", sortie.trees.map(button)),
    h("ul.differences", differences),
    shown !== best && !differences.length && h("p.muted", "It differs from the best only in its segments."),
  ];
}

class Outline {
  #rows = new Map();
  #open = new Set();

  constructor(element, app) {
    Object.assign(this, { element, app });
  }

  reset(root) {
    this.root = root;
    const visit = (node, depth) => {
      this.#open.add(node);
      if (depth < OPEN_DEPTH - 1) for (const child of node.children) visit(child, depth + 1);
    };
    visit(root, 0);
    this.#render();
  }

  /** Open the way to a node, and mark it as chosen. */
  reveal(node) {
    for (let above = node?.parent; above; above = above.parent) this.#open.add(above);
    this.chosen = node;
    this.#render();
    this.#rows.get(node)?.scrollIntoView({ block: "nearest" });
  }

  /** Mark the nodes that are under way. */
  tick(time) {
    for (const [node, row] of this.#rows) row.classList.toggle("now", node.begin <= time && time <= node.end);
  }

  #toggle(node) {
    if (!this.#open.delete(node)) {
      // An only child says little by itself, so it opens with its parent.
      for (let next = node; next; next = next.children.length === 1 && next.children[0]) this.#open.add(next);
    }
    this.#render();
  }

  #item(node) {
    const open = this.#open.has(node);
    const [name, who] = titleOf(this.app, node);
    const twisty = { "aria-expanded": String(open), "aria-label": `Parts of ${name}`, "data-key": `open ${node.key}` };
    const row = h(
      "button.row.node",
      { "aria-current": node === this.chosen, "data-key": node.key, onclick: () => showNode(this.app, node) },
      h("span.name", h("span.sign", { title: node.kind }, SIGNS[node.kind]), name, " ", h("span.muted", who)),
      h("time", this.app.format.clock(node.begin)),
    );
    this.#rows.set(node, row);
    return h(
      "li",
      node.children.length > 0 && h("button.twisty", { ...twisty, onclick: () => this.#toggle(node) }),
      row,
      open &&
        h(
          "ul",
          node.children.map((child) => this.#item(child)),
        ),
    );
  }

  #render() {
    this.#rows.clear();
    refill(this.element, this.#item(this.root));
    this.tick(this.app.state.time);
  }
}

export function mountTree(element, app) {
  const { state, portfolio } = app;
  const [top, list, why] = [h("div.rivals"), h("ul.outline"), h("div.why")];
  const outline = new Outline(list, app);
  fill(element, top, list, why);
  state.watch(["tree"], () => {
    refill(top, rivals(app));
    outline.reset(portfolio.tree(state.tree).root);
  });
  state.watch(["node", "selection", "tree", "tab"], () => {
    const node =
      state.node ?? (state.selection.length ? portfolio.tree(state.tree).nodeOf(state.selection, state.time) : null);
    fill(
      why,
      node ? explanation(app, node) : h("p.muted", "Choose a node, an aircraft or a lane to see why it was read so."),
    );
    outline.reveal(node);
  });
  state.watch(["time"], () => state.tab === "situation" && outline.tick(state.time));
}
