// Builds elements. Text only ever becomes a text node, so nothing that a user types is markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return show(node, children);
}

export function el(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace a node's children. Lists are flattened, and null and false are left out. */
export function show(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((each) => each != null && each !== false));
  return node;
}

/** A button for each rank, which calls `choose` with it. */
export function fillPad(node, choose) {
  show(node, [..."A23456789T"].map((rank) => el("button", { onclick: () => choose(rank) }, rank)));
}

/** Run `redraw`, and give the focus to whatever then stands in the place of the control that had it. */
export function keepingFocus(regions, redraw) {
  const controls = () => regions.flatMap((region) => [...region.querySelectorAll("button, input")]);
  const focused = document.activeElement;
  const place = controls().indexOf(focused);
  redraw();
  if (place < 0 || document.activeElement === focused) return;
  const same = controls().find((control) => focused.dataset.key && control.dataset.key === focused.dataset.key);
  (same ?? controls()[place])?.focus({ preventScroll: true });
}
