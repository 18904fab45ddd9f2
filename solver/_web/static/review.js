// A record that is pasted or uploaded: what was read of it, and then its grades.

import { request } from "./api.js";
import { el, main, show } from "./dom.js";
import { counted } from "./format.js";
import { matchGrades } from "./grades.js";
import { recall, remember } from "./memory.js";
import { Latest } from "./messages.js";
import { terms } from "./terms.js";
import { card, faultNote, field, note, select, table } from "./ui.js";

const EXAMPLE = "12446 vs 5 dice, I opened: 2x4 3x4 5x4 dudo\n1336 vs 24456, I opened: 2x3 3x2 dudo";
const PAUSE = 300; // milliseconds without a key, after which the text is read
const MOST_SHOWN = 100;

export function review(game) {
  const latest = new Latest();
  const limit = `${game.most_bytes / 1e6} MB`;
  let { text = "", opponent = "" } = recall("review") ?? {};
  let reading, grades, fault;

  const ask = (path, signal) => request(path, { rules: game.rules, opponent }, { body: text, signal });

  function refuse(words) {
    fault = words;
    draw();
  }

  function change(changed, pause = 0) {
    [text, reading, grades, fault] = [changed, null, null, null];
    latest.stop();
    if (new Blob([text]).size > game.most_bytes) return refuse(`That text is over the limit of ${limit}.`);
    remember("review", { text, opponent });
    draw();
    if (text.trim()) latest.run(async (signal) => {
      await new Promise((resume) => setTimeout(resume, pause));
      try {
        reading = await ask("record", signal);
      } catch (failure) {
        if (failure.status !== 400) throw failure;
        fault = failure.message;
      }
      draw();
    });
  }

  async function upload({ target }) {
    const [file] = target.files;
    target.value = ""; // so that the same file can be chosen again, once it is mended
    if (file.size > game.most_bytes) return refuse(`${file.name} is over the limit of ${limit}, and was not read.`);
    change(await file.text());
  }

  const grade = () => latest.run(async (signal) => {
    grades = await ask("record/review", signal);
    draw();
    document.querySelector("#summary").scrollIntoView({ block: "center" });
  });

  function chooseOpponent(name) {
    opponent = name;
    change(text);
  }

  function draw() {
    const oninput = ({ target }) => change(target.value, PAUSE);
    const opponents = [["", "The solver"], ...Object.entries(game.opponents)];
    const label = reading?.skipped.length ? "Grade the other lines" : "Grade it";
    show(main,
      el("div.columns", {},
        card("Your record",
          field("Paste it, or type one round a line: your hand, their dice, who opened, and the moves",
            el("textarea", { id: "text", rows: 8, spellcheck: "false", placeholder: EXAMPLE, oninput }, text)),
          field(`Or upload it, as text or CSV of up to ${limit}`, el("input", { id: "file", type: "file", onchange: upload })),
          faultNote(fault),
          el("div.bar", {},
            field("The others played like", select("opponent", opponents, opponent, chooseOpponent)),
            el("button.primary", { id: "grade", disabled: !reading?.rounds.length || !!grades, onclick: grade }, label))),
        el("div.stack", {},
          grades && card("The grades", matchGrades(grades)),
          reading && whatWasRead(reading, text.split(/\r\n?|\n/)))),
      grades && terms("How often", "Costs a die"));
  }

  change(text);
}

function whatWasRead({ matches, rounds, skipped, doubts }, lines) {
  const remarks = (kind, title, all) => all.length > 0 && [
    el("h3", {}, title),
    el(`ul.remarks.${kind}`, {}, all.slice(0, MOST_SHOWN).map(({ line, column, message }) => el("li", {},
      el("code", {}, lines[line - 1].slice(0, 200)),
      el("p", {}, el("button.link", { onclick: () => selectLine(lines, line) }, `Line ${line}, column ${column}`), `: ${message}.`)))),
  ];
  return card("What was read",
    remarks("bad", counted(skipped.length, "bad line"), skipped),
    remarks("doubtful", "Worth a second look", doubts),
    matches.slice(0, MOST_SHOWN).map((words) => el("p", {}, words)),
    rounds.length > 0 && el("div", { id: "rounds" }, table(["Round", "Your hand", "Moves"], rounds.slice(0, MOST_SHOWN))),
    Math.max(rounds.length, skipped.length, doubts.length) > MOST_SHOWN
      && note(`Each list shows its first ${MOST_SHOWN}. Rounds read: ${rounds.length}.`));
}

function selectLine(lines, line) {
  const box = document.querySelector("#text");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + lines[line - 1].length);
}
