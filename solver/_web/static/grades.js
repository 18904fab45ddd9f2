// Showing the grades of a round, or of whole matches.

import { queryOf } from "./address.js";
import { badge, reason } from "./advice.js";
import { el } from "./dom.js";
import { counted } from "./format.js";
import { fold, note } from "./ui.js";

const WORST_SHOWN = 5;

export const VERDICTS = { best: "Right", fine: "Good", inaccurate: "Inaccurate", blunder: "A blunder" };

export const isRight = ({ verdict }) => verdict === "best" || verdict === "fine";

function graded(grade, lead = "") {
  const title = `${lead}${grade.action} ${grade.when}`;
  return el("li", {},
    el("div.bar", {},
      grade.explore ? el("a", { href: `/explore?${queryOf(grade.explore)}` }, title) : el("span", {}, title),
      el(`b.${grade.verdict}`, {}, VERDICTS[grade.verdict]), badge(grade.source)),
    el("p", {}, reason(grade), isRight(grade) && ` ${grade.figure}`)); // a mistake's reason has its figures
}

export const roundGrades = (grades) =>
  grades.length ? el("ol.grades", {}, grades.map((each) => graded(each))) : note("You made no move to grade.");

export function matchGrades({ summary, grades, against }) {
  const mistakes = grades.filter((each) => !isRight(each)).sort((a, b) => b.cost - a.cost);
  const list = (some) => el("ol.grades", {}, some.map((each) => graded(each, `Round ${each.round}, with ${each.hand}: `)));
  return [
    el("p", { id: "summary" }, summary),
    against && note(`Graded against ${against}.`),
    mistakes.length > 0 && [
      el("h3", {}, mistakes.length > WORST_SHOWN && `The worst ${WORST_SHOWN} of `, counted(mistakes.length, "mistake")),
      list(mistakes.slice(0, WORST_SHOWN)),
    ],
    grades.length > 0 && fold("every-grade", "Every move, in order", list(grades)),
  ];
}
