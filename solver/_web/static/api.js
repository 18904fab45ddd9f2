// Talking to the server.

import { queryOf } from "./address.js";
import { offer, progressBar } from "./messages.js";

const BUSY_RETRIES = 30;

// With a `body`, it is a POST. It waits for a busy server, and follows long work to its end. If the
// answer needs work that has not been asked for, it offers that first. The `signal` ends all this.
// A failure is an Error with the `status`, if there was one, and the `field` at fault, if any.
export async function request(path, fields = {}, { body, signal } = {}) {
  for (let refusals = 0; ; ) {
    const answer = await exchange(path, fields, body, signal);
    signal?.throwIfAborted();
    if (!answer.error) return answer;
    if (answer.status === 503 && refusals++ < BUSY_RETRIES) {
      await new Promise((resume) => setTimeout(resume, 1000));
    } else if (answer.work) {
      await offer(sentence(answer.error), answer.work.label, signal);
      await request(answer.work.path, answer.work.fields, { body: "", signal }).catch((failure) => {
        if (failure.name !== "AbortError") throw failure; // after Cancel, the offer comes back
      });
    } else {
      throw Object.assign(new Error(sentence(answer.error)), answer);
    }
  }
}

const sentence = (cause) => `${cause[0].toUpperCase()}${cause.slice(1)}.`;

async function exchange(path, fields, body, signal) {
  signal?.throwIfAborted();
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  signal?.addEventListener("abort", hangUp);
  try {
    const method = body === undefined ? "GET" : "POST";
    const response = await fetch(`/api/${path}?${queryOf(fields)}`, { method, body, signal: connection.signal });
    const { status, headers } = response;
    if (headers.get("Content-Type") === "application/x-ndjson") return await follow(response, hangUp);
    const answer = await response.json().catch(() => ({ error: `the server failed, with status ${status}` }));
    return response.ok ? answer : { ...answer, status };
  } catch {
    connection.signal.throwIfAborted();
    throw new Error("The server does not answer. Is dudo serve still running?");
  } finally {
    signal?.removeEventListener("abort", hangUp);
  }
}

// Long work sends lines of progress, and then its answer. It ends when the page hangs up.
async function follow(response, hangUp) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const bar = progressBar(hangUp);
  try {
    for (let rest = ""; ; ) {
      const { value, done } = await reader.read();
      if (done) throw new Error("cut short");
      const lines = (rest + value).split("\n");
      rest = lines.pop();
      for (const line of lines.map((each) => JSON.parse(each))) {
        if (!line.progress) return line;
        bar.show(line.progress, line.share);
      }
    }
  } finally {
    bar.remove();
  }
}

// Asks, and leaves out any of the `optional` fields that is refused.
// Returns the `view`, the `fields` that gave it, and the `faults` by field.
export async function requestWithout(optional, path, given, options) {
  const [fields, faults] = [{ ...given }, {}];
  for (;;) {
    try {
      return { view: await request(path, fields, options), fields, faults };
    } catch (failure) {
      if (!optional.includes(failure.field) || !fields[failure.field]) throw failure;
      delete fields[failure.field];
      faults[failure.field] = failure.message;
    }
  }
}
