// A match against the solver, or a kind of player.

import { addressFields, named, setAddress } from "./address.js";
import { adviceCard, advised, inBrief, marks, reason } from "./advice.js";
import { bidGrid, callButton, revealBids } from "./bids.js";
import { el, main, show } from "./dom.js";
import { felt } from "./felt.js";
import { roundGrades } from "./grades.js";
import { Match, recordCard } from "./match.js";
import { recall, remember } from "./memory.js";
import { complain } from "./messages.js";
import { SETUP_FIELDS, setupCard, setupOf, strangeFields, usualChoice } from "./play-setup.js";
import { terms } from "./terms.js";
import { card, note } from "./ui.js";

const CALLS = { dudo: "Dudo!", calza: "Calza", pass: "Pass" };
const MOST_KEPT = 20;

const keyOf = (id) => `match ${id}`;

// The matches in this browser, the latest first.
function bringToFront(id) {
  const ids = [id, ...(recall("matches") ?? []).filter((each) => each !== id)];
  for (const old of ids.splice(MOST_KEPT)) remember(keyOf(old), null);
  remember("matches", ids);
}

export function play(game) {
  let match, choice;

  function open(id, options) {
    match?.close();
    match = new Match(keyOf(id), draw, arrived);
    choice = { ...match.kept.choice };
    bringToFront(id);
    setAddress({ match: id }, options);
    match.load();
  }

  // The match that it displaces is kept, and one tap away.
  function start({ seed, ...chosen }, variant = game) {
    const [last] = recall("matches") ?? [];
    const id = Math.random().toString(36).slice(2, 10);
    const displaced = recall(keyOf(last))?.live && last;
    remember(keyOf(id), { choice: chosen, setup: setupOf({ ...chosen, seed }, variant), steps: [], displaced });
    open(id, { asStep: !!match });
    scrollTo(0, 0); // on a phone, the button that asked lies far below the bids
  }

  function arrived() {
    revealBids();
    if (match.view.showdown) match.consult("grades");
  }

  function draw() {
    const { view, kept, answers: { advice } } = match;
    show(main,
      kept.displaced && !view?.begun && el("p.card", {}, el("span", {}, "This is a new match. Or ",
        el("a", { id: "displaced", href: `/play?match=${kept.displaced}` }, "go on with the one that you were playing"), ".")),
      view && el("div.columns.board", {},
        felt(view, words(match), view.showdown?.counting),
        el("div.stack", {}, controls(match, () => start(kept.choice, kept.setup)), view.showdown && gradesCard(match)),
        advice && adviceCard("Hint", advice)),
      view && recordCard(match),
      setupCard(game, choice, () => start(choice), kept.setup.rules),
      terms());
  }

  addEventListener("popstate", () => location.reload());
  const [asked, wanted] = [named(...SETUP_FIELDS), addressFields().match];
  const id = wanted ?? recall("matches")?.[0];
  const kept = recall(keyOf(id));
  if (kept && (wanted || !(asked || (game.named && kept.setup.rules !== game.rules)))) return open(id);

  const first = { ...usualChoice(game), ...asked };
  const strange = strangeFields(first, game);
  for (const name of strange) first[name] = usualChoice(game)[name];
  start(first);
  if (wanted) complain("This browser does not have that match, so here is a new one.");
  else if (strange.length) complain(`The address's ${strange.join(" and ")} could not be used, and the usual choice stands in.`);
}

function words({ view, state, answers: { advice } }) {
  const { showdown, moves, notice } = view;
  if (state === "paused") return "The last request failed, so the match is paused.";
  if (showdown) return `${showdown.outcome} ${view.ending ?? ""}`;
  if (view.reply_due) return "They are thinking…";
  if (advice) return ["Hint", advice.against && ` against ${advice.against}`, ": ", inBrief(advice), reason(advice)];
  const last = moves.at(-1);
  if (!last) return `${notice} Your move: open the bidding.`;
  return `${notice} ${last.name} bids ${last.action}. ${view.out_of_turn ? "Is that exact? Call calza, or pass." : "Your move."}`;
}

function controls(match, playAgain) {
  const { view, state, answers: { advice } } = match;
  const legal = state === "ready" ? view.legal : [];
  const choose = ({ action }) => match.add(action);
  const hint = () => match.consult("advice", (found) => revealBids(advised(found)[0].action));
  const [label, onclick] = state === "paused" ? ["Try again", match.load]
    : view.ending ? ["Play again", playAgain]
    : view.out_of_turn ? ["Pass to my turn", () => match.add("pass", { passing: true })]
    : ["Next round", () => match.add("next")];
  const mayGoOn = state === "paused" || (state === "ready" && (view.showdown || view.out_of_turn));
  return el("section.card", { "aria-label": "Your moves" },
    el("div.calls", {},
      view.calls.map((call) => callButton(call, CALLS[call], legal, choose, marks(advice))),
      el("button", { id: "hint", disabled: !legal.length, onclick: hint }, "Hint"),
      el("button.primary", { id: "next", disabled: !mayGoOn, onclick }, label)),
    !view.showdown && bidGrid(view.ladder, legal, choose, marks(advice)));
}

function gradesCard(match) {
  const { grades } = match.answers;
  return card("This round", el("div.stack", { id: "review" },
    grades ? [roundGrades(grades.grades), grades.against && note(`Graded against ${grades.against}.`)]
      : match.isAsking("grades") ? note("Grading your moves…")
      : el("div.bar", {}, el("button", { id: "grade", onclick: () => match.consult("grades") }, "Grade my moves"))));
}
