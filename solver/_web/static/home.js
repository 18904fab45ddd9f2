// What this is, and where to begin.

import { dice } from "./dice.js";
import { el, main, show } from "./dom.js";

const DOORS = [
  ["/learn", "Learn the game", "The rules in two minutes, and the house rules of your table."],
  ["/train", "Practise", "One decision at a time, with a grade and the reason for it."],
  ["/play", "Play", "A match for two to six against the computer, with hints."],
  ["/table", "Get advice at a real table", "Tap the bids as they are made, from the first round to the last."],
];
const STUDIES = [
  ["/review", "Review", "Grade a match that you played."],
  ["/explore", "Explore", "See good play after any bidding."],
  ["/odds", "Odds", "How likely is that bid?"],
  ["/chart", "Chart", "A strategy for your pocket."],
];

const door = ([href, title, words]) => el("a.card.door", { href }, el("b", {}, title), el("span", {}, words));

export function home() {
  show(main,
    el("section.welcome", { "aria-label": "What this is" },
      dice([4, 1, 4, 6, 3]),
      el("p", {}, el("b", {}, "Dudo, also called Perudo or liar's dice, is a game of bluffing about hidden dice.")),
      el("p", {}, "This program has worked out how to play it well, and shows you what to bid and why.")),
    el("div.doors", {}, DOORS.map(door)),
    el("h2", {}, "Study"),
    el("div.doors", {}, STUDIES.map(door)));
}
