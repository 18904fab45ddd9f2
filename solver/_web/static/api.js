// Talking to the server, and showing when it is busy or refuses.

const status = document.querySelector("#status");
const error = document.querySelector("#error");
const BUSY_RETRIES = 30;
let pending = 0;

export async function request(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  for (let tries = 0; ; tries++) {
    const response = await fetch(`/api/${path}`, options).catch(() => {
      throw new Error("The server does not answer. Is dudo serve still running?");
    });
    if (response.status !== 503 || tries === BUSY_RETRIES) {
      const answer = await response.json();
      if (!response.ok) throw new Error(answer.error);
      return answer;
    }
    await new Promise((resume) => setTimeout(resume, 1000));
  }
}

export async function attempt(task) {
  error.hidden = true;
  pending++;
  status.textContent = "Thinking…";
  try {
    await task();
  } catch (failure) {
    error.textContent = failure.message;
    error.hidden = false;
  } finally {
    if (--pending === 0) status.textContent = "";
  }
}

// Like `request`, but an answer that a later question has overtaken comes back as null.
export function latestOnly() {
  let newest = 0;
  return async (path) => {
    const ticket = ++newest;
    const answer = await request(path).catch((failure) => {
      if (ticket === newest) throw failure;
    });
    return ticket === newest ? answer : null;
  };
}
