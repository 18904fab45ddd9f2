// The strategies that fit on a card, to read or to print.

import { named, setAddress } from "./address.js";
import { requestWithout } from "./api.js";
import { el, main, show } from "./dom.js";
import { recall, remember } from "./memory.js";
import { complain, Latest } from "./messages.js";
import { card, field, note, range, select, table } from "./ui.js";

export function chart(game) {
  const [latest, usual] = [new Latest(), `${game.dice}v${game.dice}`];
  let round, sheet;

  function choose(chosen) {
    [round, sheet] = [chosen, null];
    draw();
    latest.run(async (signal) => {
      remember("chart", round);
      setAddress({ round, rules: game.rules });
      const { view, faults } = await requestWithout(["round"], "chart", { round, rules: game.rules }, { signal });
      if (faults.round) {
        choose(usual);
        return complain(`${faults.round} That was left out.`);
      }
      sheet = view;
      draw();
    });
  }

  function draw() {
    const counts = round.match(/\d/g) ?? [];
    const picker = (label, seat) =>
      field(label, select(`dice${seat}`, range(1, game.dice), counts[seat], (count) => choose(counts.with(seat, count).join("v"))));
    show(main,
      el("section.card.bar.unprinted", { "aria-label": "The round" },
        ["Opener's dice", "Responder's dice"].map(picker),
        el("button.primary", { id: "print", disabled: !sheet, onclick: () => print() }, "Print"),
        note("A strategy for two players that a person can follow.")),
      sheet && card(sheet.title,
        el("ul.key", {}, sheet.key.map((line) => el("li", {}, line))),
        sheet.panels.map(({ heading, grids }) => [heading && el("h3", {}, heading), el("div.panel", {}, grids.map(grid))]),
        el("p", { id: "claim" }, sheet.claim)));
  }

  choose(named("round")?.round ?? recall("chart") ?? usual);
}

// A range such as 1-4 must not be split over two lines.
const unbroken = (text) => text.replaceAll("-", "\u2011");

function grid({ caption, headers, rows }) {
  const cell = (text) => el(text === "dudo" ? "td.calls-dudo" : text.includes("dudo") ? "td.may-call" : "td", {}, unbroken(text));
  return el("div.sheet", { role: "group", "aria-label": caption, tabindex: 0 },
    el("b", {}, caption), table(headers.map(unbroken), rows.map((row) => row.map(cell))));
}
