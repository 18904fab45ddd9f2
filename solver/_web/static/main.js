import { attempt, request } from "./api.js";
import { explore } from "./explore.js";
import { odds } from "./odds.js";
import { play } from "./play.js";

const pages = { "/explore": explore, "/play": play, "/odds": odds };
const path = location.pathname in pages ? location.pathname : "/explore";
const link = document.querySelector(`nav a[href="${path}"]`);

link.setAttribute("aria-current", "page");
document.title = `${link.textContent} · dudo`;
attempt(async () => pages[path](await request("game")));
