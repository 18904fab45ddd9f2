import { el, main, show } from "./dom.js";
import { attempt, complain } from "./messages.js";
import { chosenGame } from "./rules.js";
import { ignoreSecondClicks } from "./second-click.js";
import { card, note } from "./ui.js";

// Each link in the header is a page, drawn by the script and the function of the same name.
const name = location.pathname.slice(1) || "home";
const link = [...document.querySelectorAll("header a")].find((each) => each.pathname === location.pathname);

ignoreSecondClicks();
// A page that Back has brought out of the browser's cache may show other rules, or an older match.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  history.replaceState({ returned: true }, "");
  location.reload();
});

async function open() {
  link.setAttribute("aria-current", "page");
  if (name !== "home") document.title = `${link.textContent} · dudo`;
  const [game, script] = await Promise.all([chosenGame(), import(`./${name}.js`)]);
  script[name](game);
  if (game.fault) complain(game.fault);
}

if (link) attempt(open, () => location.reload());
else show(main, card("No such page", note("Choose a page above, or go to ", el("a", { href: "/" }, "the home page"), ".")));
