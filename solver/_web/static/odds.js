import { attempt, latestOnly } from "./api.js";
import { card, dice, die, el, field, percent, range, select, show, table, valueOf } from "./ui.js";

const main = document.querySelector("main");
const ask = latestOnly();

export function odds(game) {
  const [cup, answer, grid] = [el("div", { id: "cup" }), el("div", { id: "answer", role: "status" }), el("div")];
  const checked = (id) => document.getElementById(id).checked;
  const refresh = () => attempt(load);
  const input = (id, attributes) => el("input", { id, autocomplete: "off", onchange: refresh, ...attributes });
  const toggle = (id, label) => el("label.toggle", {}, input(id, { type: "checkbox" }), label);

  function roll() {
    const faces = range(1, +valueOf("held")).map(() => 1 + Math.floor(Math.random() * game.sides));
    document.getElementById("hand").value = faces.sort().join("");
    return refresh();
  }

  function seat() {
    document.getElementById("dice").value = valueOf("players") * game.dice;
    refresh();
  }

  async function load() {
    const question = Object.fromEntries(["dice", "hand", "bid"].map((id) => [id, valueOf(id)]));
    document.getElementById("hand").type = checked("cover") ? "password" : "text";
    show(answer);
    const view = await ask(`odds?${new URLSearchParams({ ...question, nowilds: checked("nowilds") || "" })}`);
    if (!view) return;
    show(cup, dice(view.hand.map((face) => (checked("cover") ? 0 : face))));
    show(answer, view.bid && summary(view.bid));
    const shaded = (chance) => el("td.shaded", { "--heat": chance, "data-even": chance >= 0.5 }, percent(chance));
    show(grid, table(["Bid", ...range(1, game.sides).map((face) => die(face, ".small"))],
      view.rows.map((row) => [`${row.quantity} ×`, ...row.chances.map(shaded)])));
  }

  show(main,
    el("section.card.bar", {},
      field("Players", select("players", range(2, 6), 4, seat)),
      field("Dice on the table", input("dice", { type: "number", min: 1, value: 4 * game.dice })),
      field("Your dice", select("held", range(1, game.dice), game.dice, roll)),
      toggle("nowilds", "No wilds (palifico)")),
    el("div.columns", {},
      el("div.stack", {},
        card("Your hand", cup, el("div.bar", {},
          el("button.primary", { id: "roll", onclick: roll }, "Roll"),
          field("Or type it", input("hand", { inputmode: "numeric", size: 7, maxlength: 40 })),
          toggle("cover", "Hide it"))),
        card("A bid", field("Such as 7x4, or seven fours", input("bid", { value: "7x4", maxlength: 40 })), answer)),
      card("The chance that each bid is true", grid, el("p.note", {}, "Bold bids are true at least half the time."))));
  return roll();
}

function summary(bid) {
  const figure = (label, value) => el("div.field", {}, el("span", {}, label), el("b.figure", {}, value));
  return el("div.bar", {},
    figure(`${bid.action} is true`, percent(bid.at_least, 1)),
    figure("Exact (calza)", percent(bid.exactly, 1)),
    figure("Average count", bid.average.toFixed(2)));
}
