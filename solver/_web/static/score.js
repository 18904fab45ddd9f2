// The trainer's score under one set of rules, by kind of position.
// A kind that was missed comes back sooner (Leitner).

import { recall, remember } from "./memory.js";

const AFTER_A_MISS = 2; // questions until the kind is due again
const AFTER_EACH_HIT = 5;
const LONGEST_RUN = 3;
const ANSWERS_KEPT = 100;

// It is read afresh each time, since another tab may have changed it.
export class Score {
  constructor({ rules, sides }) {
    this.key = `score under ${rules} ${sides}`;
  }

  #read = () => ({ kinds: {}, answers: [], ...recall(this.key) });

  #change = (changes) => remember(this.key, { ...this.#read(), ...changes });

  get kinds() {
    return this.#read().kinds;
  }

  total = (name) => Object.values(this.kinds).reduce((sum, score) => sum + score[name], 0);

  // The move that was made in this position, if it has been scored.
  answerTo = (position) => this.#read().answers.find(([each]) => each === position)?.[1];

  record(position, action, kind, right) {
    if (this.answerTo(position)) return;
    const { asked = 0, hits = 0, run = 0 } = this.kinds[kind] ?? {};
    const next = right ? Math.min(run + 1, LONGEST_RUN) : 0;
    const due = this.total("asked") + (right ? AFTER_EACH_HIT * next : AFTER_A_MISS);
    this.#change({
      kinds: { ...this.kinds, [kind]: { asked: asked + 1, hits: hits + right, run: next, due } },
      answers: [[position, action], ...this.#read().answers].slice(0, ANSWERS_KEPT),
    });
  }

  // The kind to ask next, if one is due, and a missed one first. Otherwise play decides.
  dueKind() {
    const due = Object.entries(this.kinds).filter(([, score]) => score.due <= this.total("asked"));
    return due.sort(([, a], [, b]) => a.run - b.run || a.due - b.due)[0]?.[0];
  }

  // For a kind that these rules or dice never bring up, and which would otherwise stay due for ever.
  postpone(kind) {
    const due = this.total("asked") + AFTER_EACH_HIT * LONGEST_RUN;
    if (this.kinds[kind]) this.#change({ kinds: { ...this.kinds, [kind]: { ...this.kinds[kind], due } } });
  }

  reset = () => remember(this.key, null);
}
