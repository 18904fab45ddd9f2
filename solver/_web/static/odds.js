// A hand to roll and hide, and the plain odds of every bid.

import { requestWithout } from "./api.js";
import { dice, die, faceDown } from "./dice.js";
import { el, main, show } from "./dom.js";
import { percent } from "./format.js";
import { recall, remember } from "./memory.js";
import { Latest } from "./messages.js";
import { card, faultNote, field, figure, input, note, range, select, table, toggle } from "./ui.js";

export function odds(game) {
  const [kept, latest] = [recall("odds"), new Latest()];
  const state = { players: 4, dice: 4 * game.dice, held: game.dice, hand: "", bid: `7x${Math.min(4, game.sides)}`, ...kept };
  let view, faults;

  function change(changes) {
    remember("odds", Object.assign(state, changes));
    [view, faults] = [null, {}];
    draw();
    latest.run(load);
  }

  async function load(signal) {
    try {
      ({ view, faults } = await requestWithout(["bid"], "odds", { ...state, rules: game.rules }, { signal }));
    } catch (failure) {
      if (!failure.field) throw failure;
      faults = { [failure.field]: failure.message };
    }
    draw();
  }

  function roll() {
    const faces = range(1, +state.held).map(() => 1 + Math.floor(Math.random() * game.sides));
    change({ hand: faces.sort().join("") });
  }

  function draw() {
    const box = (name, attributes) =>
      input(name, state[name], (text) => change({ [name]: text }), { "aria-invalid": name in faults && "true", ...attributes });
    const tick = (name, label) => toggle(name, label, state[name], (ticked) => change({ [name]: ticked }));
    const faces = [...state.hand].map(Number).filter((face) => face >= 1 && face <= game.sides).sort();
    show(main,
      el("section.card.bar", { "aria-label": "The table" },
        field("Players", select("players", range(2, game.players), state.players,
          (players) => change({ players, dice: players * game.dice }))),
        field("Dice on the table", box("dice", { inputmode: "numeric", size: 4 })),
        game.palifico && state.players > 2 && tick("palifico", "Palifico: nothing is wild"),
        faultNote(faults.dice)),
      el("div.columns", {},
        el("div.stack", {},
          card("Your hand",
            el("div.cup", { id: "cup" }, dice(state.hidden ? faceDown(faces.length) : view?.hand ?? faces)),
            el("div.bar", {},
              field("Dice to roll", select("held", range(1, game.dice), state.held, (held) => change({ held }))),
              el("button.primary", { id: "roll", onclick: roll }, "Roll"),
              field("Or type it", box("hand", { type: state.hidden ? "password" : "text", inputmode: "numeric", size: 6 })),
              tick("hidden", "Hide it")),
            faultNote(faults.hand),
            state.hidden && note("While your hand is hidden, the odds leave it out, so that they cannot give it away.")),
          card("A bid", field("Such as 7x4, or seven fours", box("bid")),
            el("div.bar.answer", { id: "answer", role: "status" }, view?.bid && summary(view.bid), faults.bid && note(faults.bid)))),
        card("The chance that each bid is true", view && grid(game, view),
          note("Bold bids are true at least half the time. These odds take no account of the bidding."))));
  }

  if (kept) change({});
  else roll();
}

const summary = (bid) => [
  figure(`${bid.action} is true`, percent(bid.at_least, 1)),
  bid.exactly != null && figure("Exact (calza)", percent(bid.exactly, 1)),
  figure("Average count", bid.average.toFixed(2)),
];

function grid(game, view) {
  const shaded = (chance) => el("td.shaded", { "--heat": chance, "data-even": chance >= 0.5 }, percent(chance));
  return el("div.wide", { role: "group", "aria-label": "The odds", tabindex: 0 },
    table(["Bid", ...range(1, game.sides).map((face) => die(face, ".small"))],
      view.rows.map((row) => [`${row.quantity}×`, ...row.chances.map(shaded)])));
}
