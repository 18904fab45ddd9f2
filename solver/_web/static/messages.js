// What is under way, and what has failed. These lie over the page, so that no control moves.

import { el, show } from "./dom.js";

const status = document.querySelector("#status");
const work = document.querySelector("#work");
const error = document.querySelector("#error");
let pending = 0;

export function complain(message, retry) {
  const button = retry
    ? el("button", { id: "retry", onclick: retry }, "Try again")
    : el("button", { id: "dismiss", onclick: () => show(error) }, "OK");
  show(error, el("p", {}, message), button);
}

// If the task fails for a reason that may pass, the user is offered `again`.
export async function attempt(task, again = () => attempt(task)) {
  show(error);
  if (pending++ === 0) status.textContent = "Thinking…";
  try {
    await task();
  } catch (failure) {
    const refused = failure.status >= 400 && failure.status < 500;
    if (failure.name !== "AbortError") complain(failure.message, !refused && again);
  } finally {
    if (--pending === 0) status.textContent = "";
  }
}

// Attempts tasks of which only the latest counts: each is given a signal, which the next one aborts.
export class Latest {
  #running;

  run(task) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    return attempt(() => task(signal), () => this.run(task));
  }

  stop() {
    this.#running?.abort();
  }
}

// Waits until the user asks for some long work.
export function offer(words, label, signal) {
  const panel = work.appendChild(el("div"));
  return new Promise((accept, drop) => {
    show(panel, el("p", {}, words), el("button.primary", { id: "agree", onclick: accept }, label));
    signal?.addEventListener("abort", () => drop(signal.reason));
  }).finally(() => panel.remove());
}

export function progressBar(cancel) {
  const panel = work.appendChild(el("div.progress"));
  return {
    show: (words, share) => show(panel,
      el("label", {}, words, el("progress", { value: share })),
      el("button", { id: "cancel", onclick: cancel }, "Cancel")),
    remove: () => panel.remove(),
  };
}
