// What Explore shows of one position.

import { advised, adviceTable, badge, inBrief, reason } from "./advice.js";
import { bidGrid, callButton } from "./bids.js";
import { dice, die, move } from "./dice.js";
import { el } from "./dom.js";
import { percent } from "./format.js";
import { card, headline, note, range, table } from "./ui.js";

export const SEATS = ["opener", "responder"];

const who = (view, seat) => `${SEATS[seat]} (${seat === view.own_seat ? "you" : "them"})`;

export function position(game, view, choose, pick) {
  if (view.ending) return ending(view);
  const last = view.bids.at(-1);
  return [
    headline(`${last ? `After ${last.action}, the` : "The"} ${who(view, view.seat)} is to move. `,
      `With ${view.example ? "the example hand " : ""}${view.hand.join("")}: `, inBrief(view)),
    el("p.card", {}, reason(view)),
    el("div.columns.three", {},
      moves(view, choose),
      el("div.stack", {}, advice(view, choose), belief(view)),
      overview(game, view, pick)),
  ];
}

function ending(view) {
  const { caller_wins: wins, count, known, estimated } = view.ending;
  const [caller, bidder] = [who(view, view.seat), who(view, 1 - view.seat)];
  const called = `The ${caller} calls dudo on ${view.bids.at(-2).action}`;
  if (count) return headline(`${called}. ${count} The ${wins > 0.5 ? caller : bidder} wins the round.`);
  const unknown = [0, 1].filter((seat) => !known.includes(seat)).map((seat) => `the ${SEATS[seat]}`).join(" and ");
  const share = (chance) => percent(chance, estimated ? 0 : 1);
  return [
    headline(`${called}, and wins ${share(wins)} of the time. The ${bidder} wins ${share(1 - wins)}.`),
    card("The round is over",
      note(`That is an average over the hands with which ${unknown} would play like this. `,
        estimated && "The stored strategy covers this bidding badly, so it is an estimate. ",
        "Type both hands to see the showdown, or go back to an earlier bid.")),
  ];
}

function moves(view, choose) {
  const describe = (each) => ({
    caption: percent(each.win), spoken: `wins ${each.wins}`,
    "--heat": each.win, "data-advised": advised(view).includes(each),
  });
  return card("Each move's chance to win",
    el("div.calls", {}, callButton("dudo", "Dudo!", view.actions, choose, describe)),
    bidGrid(view.ladder, view.actions, choose, describe),
    note("An outlined move is advised for this hand. A darker one wins more often."));
}

function advice(view, choose) {
  const button = (each) =>
    el("button", { id: `advised-${each.action}`, "aria-label": `Play ${each.action}`, onclick: () => choose(each) }, move(each));
  return card([`The ${who(view, view.seat)} to move`, badge(view.source)],
    el("div.bar", {}, dice(view.hand), view.example && el("span.badge.example", {}, "example hand")),
    view.example && note(view.seat === view.own_seat
      ? "Type your hand above to get advice for it."
      : "Their hand is unknown, so this is only an example. Click the move that they made."),
    adviceTable(view, { label: button }));
}

function overview(game, view, pick) {
  const tiles = view.hands.map(({ dice: faces, plays }) => {
    const name = faces.join("");
    const words = plays.map((each) => `${each.action} ${percent(each.probability)}`).join(", ");
    const label = `${name}: ${words || "never gets here"}`;
    const usual = plays.toSorted((a, b) => b.probability - a.probability)[0];
    return el(`label.tile${usual ? "" : ".absent"}`, { title: label },
      el("input", {
        type: "radio", name: "tile", id: `tile-${name}`, "aria-label": label,
        checked: !view.example && name === (view.picked ?? view.hand.join("")),
        onchange: () => pick((view.picked = name)),
      }),
      el("b", {}, name), el("small", {}, usual?.action ?? "–"),
      el("span.mix", {}, plays.map((each) => el(`i.face${each.face ?? 0}`, { "--share": each.probability }))));
  });
  const keys = range(0, game.sides).map((face) =>
    el("span", {}, el(`i.swatch.face${face}`), face ? die(face, ".small") : "dudo"));
  return card(["Strategy by hand", badge(view.overview_source)],
    el("div.tiles", { role: "radiogroup", "aria-label": "Hands" }, tiles),
    el("div.legend", {}, keys),
    note("Each hand shows its usual move, and a bar of how often it bids each face. A grey hand never gets here."));
}

// A hand that was typed may lie outside the part of the list that is in view.
export function revealHand() {
  const tile = document.querySelector(".tile:has(:checked)");
  const list = tile?.parentNode;
  if (!tile) return;
  const inView = tile.offsetTop + tile.offsetHeight > list.scrollTop && tile.offsetTop < list.scrollTop + list.clientHeight;
  if (!inView) list.scrollTop = tile.offsetTop - list.clientHeight / 2;
}

function belief(view) {
  const most = view.dice[1 - view.seat];
  const rows = view.belief.map(({ face, plain, given }) => [
    die(face, ".small"),
    el("div.meter.marked", { "--share": given / most, "--mark": plain / most }, given.toFixed(2)),
    plain.toFixed(2),
  ]);
  return card(`What the ${SEATS[1 - view.seat]} seems to hold`,
    table(["Face", "Dice, given the bids", "Plain odds"], rows),
    note("These are averages. The tick under each bar marks the plain odds.", view.wild && " Wild dice count with every face."));
}
