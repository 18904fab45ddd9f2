// Showing advice.

import { move } from "./dice.js";
import { el } from "./dom.js";
import { percent } from "./format.js";
import { card, fold, note, table } from "./ui.js";

const RARE = 0.005;

export const advised = (advice) => advice.actions.filter((each) => each.probability >= RARE);

export function inBrief(advice) {
  const shares = advised(advice).map(({ action, probability }, rank) =>
    `${action === "pass" ? "no calza" : action}\u00a0(${percent(probability)}${rank ? "" : " of the time"})`);
  return el("b", {}, shares.slice(0, 3).join(", "), shares.length > 3 && " or another", ". ");
}

export const reason = (adviceOrGrade) => el("span.reason", {}, adviceOrGrade.reason);

export const badge = (source) =>
  source === "certified" ? el("span.badge.certified", {}, "proved") : el("span.badge", {}, "estimate");

// For the buttons: marks each advised move with how often to make it.
export const marks = (advice) => ({ action }) => {
  const found = advice && advised(advice).find((each) => each.action === action);
  const caption = found && percent(found.probability);
  return found ? { caption, spoken: `advised ${caption} of the time`, "data-advised": true } : {};
};

// The advised moves, the most promising one, the calls and the move that was `made`; and all, folded.
export function adviceTable({ actions, prize, notes }, { label = move, made } = {}) {
  const columns = [["wins", `Wins the ${prize}`], ["loses", "Costs a die"]].filter(([name]) => actions[0][name]);
  const rows = (moves, label) => table(["Move", "How often", ...columns.map(([, header]) => header)], moves.map((each) => [
    [label(each), each.action === made && el("small.yours", {}, "yours")],
    el("div.meter", { "--share": each.probability }, percent(each.probability)),
    ...columns.map(([name]) => each[name]),
  ]));
  const best = actions.reduce((a, b) => (b.win > a.win ? b : a));
  const chief = actions.filter((each) => each.probability >= RARE || !each.face || each === best || each.action === made);
  const inOrder = actions.toSorted((a, b) => a.rank - b.rank);
  return [
    el("div", { id: "chief-moves" }, rows(chief, label)),
    chief.length < actions.length && fold("every-move", `All ${actions.length} moves`, rows(inOrder, move)),
    note(notes),
  ];
}

export const adviceCard = (title, advice, options) => card([title, badge(advice.source)], adviceTable(advice, options));
