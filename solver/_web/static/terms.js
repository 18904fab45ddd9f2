// The words that the pages use, explained where they are used.

import { el } from "./dom.js";
import { card } from "./ui.js";

const MEANINGS = {
  "How often": "Good play mixes its moves, so that they give little away. This is the share of times to make a move.",
  "Wins": "The chance of winning by making the move and playing well afterwards. It is of the round or of the whole match, as its heading says.",
  "Costs a die": "The chance that you lose a die in this round. A risk can be worth it: to regain a die, say.",
  "Grades": "They go only by what you knew. A point is a 1% chance of winning. Giving up less than 1 is good, and 10 or more a blunder, after taking off what an estimate may be off by.",
  "Proved": "The advice is from a stored strategy for two players, with a proof that over all deals nobody can gain more than a little on it. Also called certified.",
  "Estimate": "The advice was worked out afresh for this position, with no proof. Also called re-solved. With three or more players it is always so.",
};

export const terms = (...without) => card("What the words mean", el("dl.terms", {},
  Object.entries(MEANINGS).filter(([word]) => !without.includes(word))
    .map(([word, meaning]) => el("div", {}, el("dt", {}, word), el("dd", {}, meaning)))));
