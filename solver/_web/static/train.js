// The trainer: a position from realistic play, and the grade of your answer.

import { named, setAddress } from "./address.js";
import { adviceCard, reason } from "./advice.js";
import { request, requestWithout } from "./api.js";
import { bidGrid, callButton, revealBids } from "./bids.js";
import { el, main, show } from "./dom.js";
import { felt } from "./felt.js";
import { percent } from "./format.js";
import { isRight, VERDICTS } from "./grades.js";
import { recall, remember } from "./memory.js";
import { complain, Latest } from "./messages.js";
import { Score } from "./score.js";
import { terms } from "./terms.js";
import { card, field, note, range, select, table } from "./ui.js";

export function train(game) {
  const [score, latest, usual] = [new Score(game), new Latest(), `${game.dice}v${game.dice}`];
  let deal; // the `round`, `seed` and `kind`, which name the question
  let question, answer, answering;

  const idOf = () => [deal.seed, ...Object.values(question.position)].join(" ");
  const newSeed = () => Math.floor(Math.random() * 1e9);
  const next = (round) => ask({ round, seed: newSeed(), kind: score.dueKind() });

  function ask(wanted) {
    [deal, question, answer, answering] = [wanted, null, null, false];
    draw();
    latest.run(async (signal) => {
      const found = await requestWithout(["round", "seed", "kind"], "trainer/question", { ...deal, rules: game.rules }, { signal });
      const [fault] = Object.values(found.faults);
      if (fault) {
        next(found.fields.round ?? usual);
        return complain(`${fault} That was left out.`);
      }
      question = found.view;
      if (deal.kind && deal.kind !== question.kind) score.postpone(deal.kind);
      remember("trainer", deal);
      setAddress({ ...deal, rules: game.rules });
      draw();
      scrollTo(0, 0);
      revealBids();
      document.querySelector("#outcome").focus({ preventScroll: true });
      const made = score.answerTo(idOf());
      if (made) reply({ action: made });
    });
  }

  const reply = ({ action }) => latest.run(async (signal) => {
    answering = true;
    draw();
    try {
      // Another tab may have answered already, and the first answer stands.
      answer = await request("trainer/answer", { ...question.position, action: score.answerTo(idOf()) ?? action }, { signal });
      score.record(idOf(), action, question.kind, isRight(answer.grade));
    } finally {
      answering = false;
      draw();
    }
    scrollTo(0, 0);
    document.querySelector("#next").focus({ preventScroll: true });
  });

  function forget() {
    if (confirm("Forget your score?")) score.reset();
    draw();
  }

  function board() {
    const legal = answering || answer ? [] : question.legal;
    const made = answer && { ...question.legal.find((each) => each.action === answer.grade.action), own: true, name: "You" };
    const look = !answer ? "" : isRight(answer.grade) ? ".right" : ".wrong";
    return el(`div.columns.board${look}`, {},
      felt({ ...question, moves: [...question.moves, ...(made ? [made] : [])] }, words(question, answer)),
      el("div.stack", {},
        el("section.card", { "aria-label": "Your answer" },
          el("div.calls", {},
            callButton("dudo", "Dudo!", legal, reply),
            el("button.primary", { id: "next", disabled: !answer, onclick: () => next(deal.round) }, "Next position")),
          !answer && bidGrid(question.ladder, legal, reply)),
        answer && adviceCard("The advice", answer.advice, { made: made.action })));
  }

  function draw() {
    const rounds = new Map([...range(1, game.dice).map((dice) => [`${dice}v${dice}`, `${dice} each`]), ["any", "Any"]]);
    if (!rounds.has(deal.round)) rounds.set(deal.round, deal.round);
    const rows = Object.entries(score.kinds).map(([kind, { asked, hits }]) =>
      [[game.kinds[kind].name, note(game.kinds[kind].meaning)], `${hits}\u00a0of\u00a0${asked}`, percent(hits / asked)]);
    show(main,
      question ? board() : card("A position", note("None has been dealt yet.")),
      card(["Your score", el("span", { id: "score" }, `${score.total("hits")} of ${score.total("asked")}`)],
        rows.length > 0 && table(["Kind of position", "Right", "Share"], rows),
        note(`A move scores if it is graded right or good. A kind that you miss comes back soon. `,
          `This score is for ${game.rules}, and stays in this browser.`),
        el("div.bar", {},
          field("Dice", select("round", [...rounds], deal.round, next)),
          el("button", { id: "reset", onclick: forget }, "Reset the score"))),
      question && terms("Costs a die"));
  }

  const [asked, kept] = [named("round", "seed", "kind"), recall("trainer")];
  ask({ round: kept?.round ?? usual, seed: newSeed(), ...(asked ?? (kept?.seed && kept)) });
}

function words({ moves }, answer) {
  if (!answer) return moves.length ? `They bid ${moves.at(-1).action}. What is your move?` : "You open. What is your bid?";
  const { grade } = answer;
  return [el("b.verdict", {}, `${isRight(grade) ? "✓" : "✗"} ${VERDICTS[grade.verdict]}.`), " ", reason(grade)];
}
