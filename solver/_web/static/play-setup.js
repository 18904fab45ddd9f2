// Choosing a match to play.

import { el } from "./dom.js";
import { card, field, note, range, select } from "./ui.js";

export const SETUP_FIELDS = ["players", "own", "other", "opener", "opponent", "seed"];

export const usualChoice = (game) => ({ players: 2, own: game.dice, other: game.dice, opener: "you", opponent: "solver" });

// A choice as the server takes it. If they open, the user moves second.
export const setupOf = ({ players, own, other, opener, opponent, seed }, { rules, sides }) => ({
  rules, sides,
  dice: [own, ...Array(players - 1).fill(other)].join("v"),
  opener: opener === "you" ? 0 : players - 1,
  opponent: opponent === "solver" ? "" : opponent,
  seed: seed ?? crypto.getRandomValues(new Uint32Array(1))[0],
});

const optionsIn = (game) => ({
  players: range(2, game.players),
  own: range(1, game.dice),
  other: range(1, game.dice),
  opener: [["you", "You"], ["solver", "They"]],
  opponent: [["solver", "The solver"], ...Object.entries(game.opponents)],
});

// The names of the fields that have a value which is not on offer.
export const strangeFields = (choice, game) => Object.entries(optionsIn(game))
  .filter(([name, options]) => !options.some((option) => `${[option].flat()[0]}` === `${choice[name]}`))
  .map(([name]) => name);

export function setupCard(game, choice, start, rulesPlayed) {
  const picker = (name, label) => field(label, select(name, optionsIn(game)[name], choice[name], (value) => (choice[name] = value)));
  return card("A new match",
    el("div.bar", {},
      picker("players", "Players"), picker("own", "Your dice"), picker("other", "Their dice"), picker("opener", "Who opens"),
      picker("opponent", "Against"),
      el("button", { id: "start", onclick: start }, "New match")),
    rulesPlayed !== game.rules && note(`The match above is under ${rulesPlayed}, and a new one will be under ${game.rules}.`));
}
