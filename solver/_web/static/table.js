// Advice through a whole match at a real table. The user taps each bid as it is made.

import { setAddress } from "./address.js";
import { adviceCard, advised, inBrief, marks, reason } from "./advice.js";
import { bidGrid, revealBids } from "./bids.js";
import { el, main, show } from "./dom.js";
import { felt } from "./felt.js";
import { Match, recordCard } from "./match.js";
import { recall, remember } from "./memory.js";
import { terms } from "./terms.js";
import { card, faultNote, field, handInput, note, range, select, toggle } from "./ui.js";

const KEY = "table match";
const USUAL_PLAYERS = 4;

export function table(game) {
  // `earlier` is the match that Undo goes back to.
  const fresh = (players, earlier) => ({
    setup: { rules: game.rules, sides: game.sides, dice: Array(players).fill(game.dice).join("v") },
    steps: [], earlier: earlier?.steps.length ? { ...earlier, earlier: null } : earlier?.earlier,
  });
  if (!recall(KEY)) remember(KEY, fresh(USUAL_PLAYERS));
  const match = new Match(KEY, draw, arrived);
  let typed = null; // the hand as it stands in its box, where that may differ from the match's
  let fault; // of that text
  let ending = false; // whether the page is asking how the round ended

  function go(kept) {
    [typed, fault, ending] = [null, null, false];
    match.go(kept);
  }

  const add = (step) => go({ ...match.kept, steps: [...match.kept.steps, step] });

  function undo() {
    const { steps, earlier } = match.kept;
    go(steps.length ? { ...match.kept, steps: steps.slice(0, -1) } : earlier);
  }

  // Typing a hand is one step, however many keys it takes.
  function setHand(text, hand) {
    const { steps } = match.kept;
    const before = typed !== null && steps.at(-1)?.startsWith("hand") ? steps.slice(0, -1) : steps;
    const known = !!match.view.players[0].hand.length;
    const enter = (faces, refused) => match.go({ ...match.kept, steps: [...before, `hand ${faces}`] }, { refused });
    [typed, fault] = [text, null];
    if (!hand && !known && match.state === "ready") return draw();
    enter(hand, (failure) => {
      fault = failure.message;
      if (known) enter("");
    });
  }

  const advise = () => match.consult("advice", (advice) => revealBids(advised(advice)[0].action));

  function arrived() {
    revealBids();
    if (match.view.advisable && match.view.own_turn) advise();
  }

  function toggleEnding() {
    ending = !ending;
    draw();
    revealBids();
  }

  function endRound(step) {
    add(step);
    scrollTo(0, 0); // to the box for the new hand
  }

  function controls() {
    const { view, kept, state, answers: { advice } } = match;
    const [own] = view.players;
    const mayAskOfCalza = view.advisable && !view.own_turn;
    return el("section.card", { "aria-label": "The bidding" },
      el("div.calls", {},
        !view.ending && el("label.inline", {}, el("span", {}, "Your hand"),
          handInput("hand", typed ?? own.hand.join(""), own.dice, setHand, fault)),
        el("button", { id: "undo", "data-repeats": true, disabled: !kept.steps.length && !kept.earlier, onclick: undo }, "Undo"),
        view.calls.includes("pass") && el("button", { id: "ask-calza", disabled: !mayAskOfCalza, onclick: advise }, "Calza?"),
        view.ending
          ? el("button.primary", { id: "again", onclick: () => go(fresh(view.players.length, kept)) }, "New match")
          : el("button.primary", { id: "next", onclick: toggleEnding }, ending ? "Cancel" : "End the round")),
      faultNote(fault),
      ending && endings(view, endRound),
      !ending && !view.ending && bidGrid(view.ladder, state === "ready" ? view.legal : [], (bid) => add(bid.action), marks(advice)));
  }

  function setup() {
    const { players, opener, palifico, may_be_palifico: mayBe, rules, begun } = match.view;
    const counts = players.map((each) => each.dice);
    const correct = (changes) => {
      const now = { dice: counts, opener, palifico, ...changes };
      add(`table ${now.dice.join("v")} ${now.opener}${now.palifico ? " palifico" : ""}`);
    };
    const seat = (count) => correct({
      dice: range(0, count - 1).map((player) => counts[player] ?? game.dice), opener: opener < count ? opener : 0, palifico: false,
    });
    const count = (held, player) => field(player ? `P${player + 1}` : "You",
      select(`dice${player}`, [...(player ? [[0, "out"]] : []), ...range(1, game.dice)], held,
        (chosen) => correct({ dice: counts.with(player, +chosen) })));
    const playing = players.flatMap(({ name, dice }, player) => (dice ? [[player, name]] : []));
    return card(begun ? "Correct the table" : "Set the table",
      el("div.bar", {},
        field("Players", select("players", range(2, game.players), players.length, seat)),
        field("First bid by", select("opener", playing, opener, (chosen) => correct({ opener: +chosen, palifico: false }))),
        mayBe && toggle("palifico", "Palifico", palifico, (ticked) => correct({ palifico: ticked })),
        el("fieldset.counts", {}, el("legend", {}, "Everyone's dice, in playing order"), counts.map(count)),
        begun && el("button", { id: "start", onclick: () => go(fresh(players.length, match.kept)) }, "New match")),
      rules !== game.rules && note(`This match is under ${rules}, and a new one will be under ${game.rules}.`));
  }

  function draw() {
    const { view, answers: { advice } } = match;
    if (!view) return show(main, match.state === "paused" && card("No table", note("The match could not be opened."),
      el("div.bar", {}, el("button", { onclick: () => go(fresh(USUAL_PLAYERS, match.kept)) }, "New match"))));
    show(main,
      !view.begun && setup(),
      el(view.advisable && view.own_turn && !ending ? "div.columns.board.advising" : "div.columns.board", {},
        felt(view, ending ? "How did the round end?" : words(match)),
        controls(),
        advice && adviceCard("Advice", advice)),
      view.begun && recordCard(match),
      view.begun && !view.ending && setup(),
      terms());
  }

  const { setup: { rules, dice }, live } = match.kept;
  setAddress({});
  if (rules !== game.rules && (game.named || !live)) go(fresh(dice.split("v").length, match.kept));
  else match.load();
}

const endings = (view, choose) => el("div.endings", { id: "endings" }, view.endings.map(({ who, choices }) =>
  el("div.calls", { role: "group", "aria-label": who }, el("b", {}, who),
    choices.map(({ label, step }) => el("button", { "aria-label": `${who}: ${label}`, onclick: () => choose(step) }, label)))));

function words(match) {
  const { view, state, answers: { advice } } = match;
  if (state === "paused") return "The last request failed, so that was not entered.";
  if (view.ending) return `${view.before} ${view.ending}`;
  if (advice) return [view.own_turn ? "Your turn: " : `${view.mover} is to move. Out of turn: `, inBrief(advice), reason(advice)];
  const lead = `${view.moves.length ? "" : view.before ?? ""} ${view.notice}`;
  if (!view.own_turn) return `${lead} Tap the bid that ${view.mover} makes.`;
  if (!view.advisable) return `${lead} Your turn. Type your hand to get advice.`;
  return `${lead} Your turn. ${match.isAsking("advice") ? "Working out the advice…" : "Tap the bid that you make."}`;
}
