// Cards, controls and tables. A control shows the state that it is given, and reports changes.

import { el } from "./dom.js";

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

export const card = (title, ...children) => el("section.card", {}, el("h2", {}, title), children);

export const note = (...children) => el("p.note", {}, children);

export const field = (label, control) => el("label.field", {}, el("span", {}, label), control);

export const figure = (label, value) => el("div.field", {}, el("span", {}, label), el("b.figure", {}, value));

// An option is a value, or a value and its label.
export function select(id, options, chosen, change) {
  const items = options.map((option) => {
    const [value, label = value] = [option].flat();
    return el("option", { value, selected: `${value}` === `${chosen}` }, label);
  });
  return el("select", { id, onchange: (event) => change(event.target.value) }, items);
}

// `type` hears of every key.
export const input = (id, value, type, attributes) =>
  el("input", { id, value, autocomplete: "off", maxlength: 40, oninput: (event) => type(event.target.value), ...attributes });

// `change` is given the text, and the hand to go by: none while it is still too short and being typed.
export function handInput(id, text, dice, change, fault) {
  const complete = (typed) => typed.replace(/[\s,;./-]/g, "").length >= dice;
  return input(id, text, (typed) => change(typed, complete(typed) ? typed : ""), {
    inputmode: "numeric", size: 6, placeholder: "?".repeat(dice), "aria-invalid": !!fault && "true",
    onchange: ({ target }) => complete(target.value) || change(target.value, target.value),
  });
}

export const faultNote = (words) => el("p.fault", { role: "alert" }, words);

export const toggle = (id, label, checked, change, disabled) => el("label.toggle", {},
  el("input", { id, type: "checkbox", checked: !!checked, disabled, onchange: (event) => change(event.target.checked) }), label);

export const fold = (id, label, ...children) => el("details", { id }, el("summary", {}, label), children);

export function table(headers, rows) {
  const head = el("tr", {}, headers.map((header) => el("th", { scope: "col" }, header)));
  const body = rows.map((row) => el("tr", {}, row.map((c) => (c?.tagName === "TD" ? c : el("td", {}, c)))));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, body));
}

// A list of fixed size that keeps its newest item in view.
export const strip = (label, items) =>
  el("div.strip", { role: "group", "aria-label": label, tabindex: 0 }, el("ol", {}, items));

// The line that says what has just happened. It takes the focus when a control goes away.
export const headline = (...children) =>
  el("p.headline", { id: "outcome", role: "status", tabindex: -1, "data-focus": true }, children);
