// How to play, under the house rules that are chosen here.

import { setAddress } from "./address.js";
import { el, main, show } from "./dom.js";
import { Latest } from "./messages.js";
import { chooseRules } from "./rules.js";
import { card, field, note, select, toggle } from "./ui.js";

const PAGES = {
  Play: "a match against the computer, with a hint whenever you want one.",
  Train: "single decisions, each graded at once.",
  Table: "advice while you play with real dice.",
  Review: "the grades of a match that you saved or wrote down.",
  Explore: "what good play does with every hand, after any bidding.",
  Odds: "the plain chance that a bid is true.",
  Chart: "a strategy to print and learn by heart.",
};

export function learn(game) {
  const latest = new Latest();

  const choose = (words) => latest.run(async (signal) => {
    try {
      game = await chooseRules(words.join("+"), signal);
      setAddress({});
    } finally {
      if (!signal.aborted) draw();
    }
  });

  function option({ name, label, barred }) {
    const { chosen } = game;
    const change = (ticked) => choose(ticked ? [...chosen, name] : chosen.filter((word) => word !== name));
    return toggle(name, el("span", {}, label, barred && el("small.note", {}, ` ${barred}`)), chosen.includes(name), change, !!barred);
  }

  function draw() {
    show(main, el("div.columns", {},
      card("How to play",
        el("dl.lesson", {}, Object.entries(game.lesson).map(([heading, text]) => [el("dt", {}, heading), el("dd", {}, text)])),
        el("div.bar", {}, el("a.button.primary", { href: "/play" }, "Play a match"))),
      el("div.stack", {},
        card("House rules",
          field("The game", select("rules", Object.entries(game.rule_sets), game.chosen[0], (name) => choose([name]))),
          el("div", {}, game.options.map(option)),
          note("They hold on every page. A match in progress keeps its own.")),
        card("Where to go next", el("ul.key", {}, Object.entries(PAGES).map(([page, words]) =>
          el("li", {}, el("a", { href: `/${page.toLowerCase()}` }, page), `: ${words}`)))))));
  }

  draw();
  // The browser looked for the address's target before it was drawn.
  if (location.hash === "#rules") document.querySelector("#rules").closest(".card").scrollIntoView();
}
