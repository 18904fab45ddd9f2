// The strategies that fit on a card, to read or to print.

import { named, setAddress } from "./address.js";
import { requestWithout } from "./api.js";
import { el, main, show } from "./dom.js";
import { recall, remember } from "./memory.js";
import { complain, Latest } from "./messages.js";
import { card, field, range, select, table } from "./ui.js";

const KINDS = { pocket: "Pocket card: six rules", full: "Full card: stronger, with tables" };

export function chart(game) {
  const [latest, usual] = [new Latest(), { card: "pocket", round: `${game.dice}v${game.dice}` }];
  let choice, sheet;

  function choose(chosen) {
    [choice, sheet] = [chosen, null];
    remember("chart", choice);
    setAddress({ ...choice, rules: game.rules });
    draw();
    latest.run(async (signal) => {
      const fields = { round: choice.round, rules: game.rules };
      const { view, faults } = await requestWithout(["round"], `chart/${choice.card}`, fields, { signal });
      if (faults.round) {
        choose({ ...choice, round: usual.round });
        return complain(`${faults.round} That was left out.`);
      }
      sheet = view;
      draw();
    });
  }

  function draw() {
    const counts = choice.round.match(/\d/g) ?? [];
    const picker = (label, seat) => field(label, select(`dice${seat}`, range(1, game.dice), counts[seat],
      (count) => choose({ ...choice, round: counts.with(seat, count).join("v") })));
    show(main,
      el("section.card.bar.unprinted", { "aria-label": "The card" },
        field("A strategy for two that a person can follow",
          select("card", Object.entries(KINDS), choice.card, (card) => choose({ ...choice, card }))),
        ["Opener's dice", "Responder's dice"].map(picker),
        el("button.primary", { id: "print", disabled: !sheet, onclick: () => print() }, "Print")),
      sheet && card(sheet.title, choice.card === "full" ? fullCard(sheet) : pocketCard(sheet),
        sheet.claim && el("p.note", { id: "claim" }, sheet.claim)));
  }

  const asked = named("card", "round");
  const first = asked ? { ...usual, card: "full", ...asked } : recall("chart") ?? usual;
  choose(first.card in KINDS ? first : { ...first, card: usual.card });
}

const items = (lines) => lines.map((line) => el("li", {}, line));

const pocketCard = ({ rules }) => el("ol.pocket", {}, items(rules));

const fullCard = ({ key, example, panels }) => [
  el("ul.key", {}, items(key)),
  el("p", { id: "example" }, el("b", {}, "An example. "), example),
  panels.map(({ heading, grids }) => [heading && el("h3", {}, heading), el("div.panel", {}, grids.map(grid))]),
];

// A range such as 1-4 must not be split over two lines.
const unbroken = (text) => text.replaceAll("-", "\u2011");

function grid({ caption, headers, rows }) {
  const cell = (text) => el(text === "dudo" ? "td.calls-dudo" : text.includes("dudo") ? "td.may-call" : "td", {}, unbroken(text));
  return el("div.sheet", { role: "group", "aria-label": caption, tabindex: 0 },
    el("b", {}, caption), table(headers.map(unbroken), rows.map((row) => row.map(cell))));
}
