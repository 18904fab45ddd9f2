// Building elements, and redrawing them. Text goes in as text nodes, never as markup.

export const main = document.querySelector("main");

const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown"];

// What is left out keeps an empty place, so that its siblings keep theirs.
const nodes = (children) => children.flat(Infinity).map((child) =>
  child instanceof Node ? child : new Text(child === false ? "" : child ?? ""));

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(key)) node[key] = value;
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...nodes(children));
  return node;
}

// Redraw by changing only what differs, so that focus, scrolling, typing and a click in progress
// all survive. If the focused control is gone, the focus moves to text, where Enter does nothing.
export function show(target, ...children) {
  const focused = target.contains(document.activeElement) && document.activeElement;
  patch(target, nodes(children));
  if (focused && (!focused.isConnected || focused.disabled)) {
    target.querySelector("[data-focus]")?.focus({ preventScroll: true });
  }
}

function patch(parent, wanted) {
  wanted.forEach((fresh, place) => {
    const old = parent.childNodes[place];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) old.replaceWith(fresh);
    else if (old instanceof Element) update(old, fresh);
    else if (old.data !== fresh.data) old.data = fresh.data;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(old, fresh) {
  const { value, checked } = fresh;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (wanted === old.getAttribute(name) || name === "open") continue; // folding is the user's
    if (wanted === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = wanted; // the page's policy forbids the attribute
    else old.setAttribute(name, wanted);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  patch(old, [...fresh.childNodes]);
  if (old.matches("input:not([type=file]), select, textarea") && old.value !== value) old.value = value;
  if (old.matches("input")) old.checked = checked;
}
