// The house rules, which hold on every page: the ones last chosen, by a box or by an address.

import { addressFields, setAddress } from "./address.js";
import { request } from "./api.js";
import { el, show } from "./dom.js";
import { recall, remember } from "./memory.js";

let key; // a server that is started with other rules does not inherit the choice

// Back and Forward lead to addresses that were written before the latest choice, and choose nothing.
function rulesInAddress() {
  const { rules, ...others } = addressFields();
  const returned = history.state?.returned || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (!returned) return rules;
  setAddress(others);
}

// `named` tells whether the address asked for these rules.
export async function chosenGame() {
  const named = rulesInAddress();
  const usual = await request("game");
  key = `rules instead of ${usual.rules}`;
  const rules = named ?? recall(key);
  try {
    return { ...(rules ? await chooseRules(rules) : announced(usual)), named: !!named };
  } catch (failure) {
    if (failure.field !== "rules") throw failure;
    const kept = named && recall(key);
    const game = await chooseRules(kept || usual.rules);
    return { ...game, fault: `${failure.message} The rules here are ${game.rules}.` };
  }
}

export async function chooseRules(rules, signal) {
  const game = await request("game", { rules }, { signal });
  remember(key, game.chosen.join("+"));
  return announced(game);
}

// The footer names the rules of what is on the screen.
export function announced(game) {
  show(document.querySelector("footer"), `Rules: ${game.rules}. `, el("a", { href: "/learn#rules" }, "Choose house rules"));
  return game;
}
