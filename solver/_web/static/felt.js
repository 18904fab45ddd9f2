// The table: everyone's dice, the bidding, and a line on what has happened and why.

import { dice, faceDown, move } from "./dice.js";
import { el } from "./dom.js";
import { headline, strip } from "./ui.js";

// `players` start with the user. `counting` lists the faces that count at a showdown.
export function felt({ players: [own, ...others], moves, wild }, words, counting) {
  const style = (face) => (counting && !counting.includes(face) ? ".idle" : "");
  const seat = ({ name, dice: held, hand }, id, ...more) => el("div.seat", { id },
    el("span.who", {}, held ? name : `${name}: out`), dice(hand.length ? hand : faceDown(held), style), more);
  return el("section.felt", { "aria-label": "The table" },
    el(others.length > 1 ? "div.others.many" : "div.others", { id: "other-hands" }, others.map((each) => seat(each))),
    strip("The bidding", moves.map((each) => el(each.own ? "li.you" : "li", {}, el("span.who", {}, each.name), move(each)))),
    seat(own, "own-hand", el("span.who", { id: "wild" }, wild)),
    headline(words));
}
