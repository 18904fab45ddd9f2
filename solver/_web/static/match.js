// One match, for Play and for Table. The browser keeps its `setup` and its `steps`, and the server
// keeps nothing: it replays them for each request. So a match outlives the server.

import { request } from "./api.js";
import { el } from "./dom.js";
import { matchGrades } from "./grades.js";
import { recall, remember } from "./memory.js";
import { complain, Latest } from "./messages.js";
import { announced } from "./rules.js";
import { card } from "./ui.js";

export class Match {
  view = null;
  /** "waiting" for the server, "ready", or "paused" after a failure. */
  state = "waiting";
  /** The answers about this position, by route: "advice", "grades" and "review". */
  answers = {};
  #moves = new Latest();
  #questions = new Latest();

  // `changed` is called to redraw, and `arrived` once for each position that awaits the user.
  constructor(key, changed, arrived) {
    Object.assign(this, { key, changed, arrived, kept: recall(key) });
  }

  #stored = () => recall(this.key) ?? this.kept;

  load = () => this.go((this.kept = this.#stored()));

  add = (step, options) => this.go({ ...this.kept, steps: [...this.kept.steps, step] }, options);

  // With `passing`, the user declines every calza until their own turn. If the steps are illegal
  // the match stays as it was, and `refused` hears of it in place of the user.
  go(wanted, { passing = false, refused } = {}) {
    this.#questions.stop();
    const movedOn = JSON.stringify(this.#stored()) !== JSON.stringify(this.kept);
    if (movedOn) {
      this.load();
      return complain("The match had moved on in another tab, so nothing was played. This is how it stands now.");
    }
    this.#moves.run(async (signal) => {
      this.#become("waiting");
      try {
        for (let route = "match"; route; ) {
          wanted = this.#enter(wanted, await this.#ask(route, wanted, signal));
          route = this.view.reply_due && "match/reply";
          if (passing && this.view.out_of_turn) [route, wanted] = ["match", { ...wanted, steps: [...wanted.steps, "pass"] }];
        }
      } catch (failure) {
        const illegal = failure.status === 400 && this.view && !this.view.reply_due;
        if (!signal.aborted) this.#become(illegal ? "ready" : "paused");
        if (!illegal || !refused) throw failure;
        refused(failure);
        return this.changed();
      }
      this.#become("ready");
      this.arrived();
    });
  }

  consult(topic, answered) {
    this.#questions.run(async (signal) => {
      const { answers } = this;
      answers[topic] = null;
      this.changed();
      try {
        answers[topic] = await this.#ask(`match/${topic}`, this.kept, signal);
      } finally {
        if (!answers[topic]) delete answers[topic];
        this.changed();
      }
      answered?.(answers[topic]);
    });
  }

  close() {
    this.#moves.stop();
    this.#questions.stop();
  }

  isAsking = (topic) => this.answers[topic] === null;

  #ask = (route, { setup, steps }, signal) => request(route, setup, { body: steps.join("\n"), signal });

  #enter(wanted, view) {
    this.kept = { ...wanted, steps: view.steps, live: view.begun && !view.ending };
    Object.assign(this, { view, answers: {} });
    remember(this.key, this.kept);
    announced(view);
    this.changed();
    return this.kept;
  }

  #become(state) {
    this.state = state;
    this.changed();
  }
}

// The record came with the position, so it can be saved even while the server is down.
function download(record) {
  const href = URL.createObjectURL(new Blob([record], { type: "text/plain" }));
  el("a", { href, download: "dudo-match.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function recordCard(match) {
  const { view, answers: { review } } = match;
  return card(view.ending ? "The match" : "The match so far",
    el("div.bar", {},
      el(view.ending ? "button.primary" : "button", {
        id: "review-match", disabled: !view.reviewable || match.state === "waiting" || match.isAsking("review"),
        onclick: () => match.consult("review", () => document.querySelector("#summary").scrollIntoView({ block: "center" })),
      }, "Review it"),
      el("button", { id: "record", onclick: () => download(view.record) }, "Download the record")),
    review && matchGrades(review));
}
