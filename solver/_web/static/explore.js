// Clicking through a bidding. The address holds the position, once the server has accepted it.

import { named, queryOf, setAddress } from "./address.js";
import { requestWithout } from "./api.js";
import { revealBids } from "./bids.js";
import { move } from "./dice.js";
import { el, main, show } from "./dom.js";
import { position, revealHand, SEATS } from "./explore-position.js";
import { recall, remember } from "./memory.js";
import { complain, Latest } from "./messages.js";
import { terms } from "./terms.js";
import { field, figure, handInput, range, select, strip } from "./ui.js";

const FIELDS = ["round", "bids", "seat", "hand0", "hand1"];
const placeOf = ({ round, bids, seat }) => `${queryOf({ round, bids, seat })}`;

export function explore(game) {
  const latest = new Latest();
  let wanted; // the fields as the user has set them, which `view` may not show yet
  let typed; // the two hands as they stand in their boxes, readable or not
  let view, place, current;
  let unreadable = []; // by seat, the text that was last refused

  function open(fields) {
    wanted = { seat: fields?.hand1 && !fields.hand0 ? 1 : 0, ...fields, rules: game.rules };
    [typed, place] = [[wanted.hand0 ?? "", wanted.hand1 ?? ""], null];
    go({});
  }

  function go(changes) {
    if (changes.round) view = null; // another round may have to be solved first
    [wanted, current] = [{ ...wanted, ...changes }, false];
    draw();
    latest.run(load);
  }

  async function load(signal) {
    const answer = await requestWithout(FIELDS, "explore", { ...wanted, seat: `${wanted.seat}` }, { signal });
    const { faults } = answer;
    [view, current] = [answer.view, true];
    unreadable = typed.map((text, seat) => (faults[`hand${seat}`] ? text : unreadable[seat]));
    wanted = { ...answer.fields, round: view.dice.join("v"), seat: view.own_seat };
    // Back steps through the bidding, and not through every hand that was tried.
    const moved = place !== placeOf(wanted);
    setAddress(wanted, { asStep: moved && !!place });
    place = placeOf(wanted);
    remember("explore", wanted);
    draw();
    if (moved) revealBids();
    revealHand();
    if (Object.keys(faults).length) complain(`${Object.values(faults).join(" ")} That was left out.`);
  }

  const counts = () => /^([1-9])v([1-9])$/.exec(wanted.round)?.slice(1) ?? [game.dice, game.dice];

  function setHand(seat, text, hand = text) {
    const changed = hand !== (wanted[`hand${seat}`] ?? "") || typed[seat] === unreadable[seat];
    typed[seat] = text;
    if (changed) go({ [`hand${seat}`]: hand });
  }

  function player(seat, whose) {
    const setDice = (count) => {
      typed[seat] = "";
      go({ round: counts().with(seat, count).join("v"), bids: "", [`hand${seat}`]: "" });
    };
    const id = whose.toLowerCase();
    return el("div.pair", {},
      field(`${whose} dice`, select(`${id}-dice`, range(1, game.dice), counts()[seat], setDice)),
      field(`${whose} hand`,
        handInput(`${id}-hand`, typed[seat], +counts()[seat], (text, hand) => setHand(seat, text, hand), typed[seat] === unreadable[seat])));
  }

  function changeSeats(seat) {
    typed.reverse();
    go({ seat, round: counts().toReversed().join("v"), hand0: wanted.hand1, hand1: wanted.hand0 });
  }

  function draw() {
    const own = +wanted.seat === 1 ? 1 : 0;
    const bids = view?.bids ?? [];
    const goTo = (moves) => go({ bids: moves.map((each) => each.action).join(" ") });
    const steps = [bids.length ? "Start again" : "No bid yet", ...bids.map(move)].map((label, count) => el("li", {}, count === bids.length
      ? el("span.step", { "aria-current": "step" }, label)
      : el("button.step", { id: `step-${count}`, onclick: () => goTo(bids.slice(0, count)) }, label)));
    show(main,
      el("section.card.bar", { "aria-label": "The position" },
        field("You are the", select("seat", [...SEATS.entries()], own, changeSeats)),
        player(own, "Your"), player(1 - own, "Their"),
        el("div.field.grow.steps", {}, el("span", {}, "Bidding"), strip("The bidding", steps)),
        view && figure("With perfect play, the opener wins", outwards(view.bounds))),
      el("div.stack", { "aria-busy": !current && "true" },
        view && position(game, view, (next) => goTo([...bids, next]), (hand) => setHand(view.seat, hand))),
      terms("Costs a die", "Grades"));
  }

  addEventListener("popstate", () => open(named(...FIELDS)));
  const last = recall("explore");
  open(named(...FIELDS) ?? (last?.rules === game.rules ? last : null));
}

const outwards = ([lower, upper]) =>
  `${(Math.floor(1e4 * lower) / 100).toFixed(2)}–${(Math.ceil(1e4 * upper) / 100).toFixed(2)}%`;
