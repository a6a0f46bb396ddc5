// Sends a request that may have to wait for the simulator, and shows its place in the queue meanwhile.

const FIRST_POLL_MS = 600;
const POLL_MS = 1000;
const PATIENCE_MS = 60_000;

const notice = Object.assign(document.createElement("p"), { className: "queue" });
notice.setAttribute("aria-live", "polite");
document.body.append(notice);

function showPlace(place) {
  const text = !place ? "" : place === 1 ? "Waiting for the simulator: you are next." : `Waiting for the simulator: you are number ${place} in the queue.`;
  // A live region is read out again whenever it is written to.
  if (notice.textContent !== text) notice.textContent = text;
}

/** Like `fetch`. It gives up after `patience` milliseconds without a reply, not counting the time in the queue. */
export async function queuedFetch(url, options, patience = PATIENCE_MS) {
  const request = new AbortController();
  let isWaiting = true;
  let wasQueued = false;
  let giveUp = setTimeout(() => request.abort(), patience);
  let nextPoll = setTimeout(poll, FIRST_POLL_MS);

  async function poll() {
    const { place } = await fetch("/queue", { headers: { Accept: "application/json" } }).then((got) => got.json()).catch(() => ({}));
    if (!isWaiting) return;
    showPlace(place);
    if (place) {
      wasQueued = true;
      clearTimeout(giveUp);
      giveUp = setTimeout(() => request.abort(), patience);
    }
    nextPoll = setTimeout(poll, POLL_MS);
  }

  try {
    return await fetch(url, { ...options, signal: request.signal });
  } finally {
    // The time limit stays, because the reply's body has still to be read.
    isWaiting = false;
    clearTimeout(nextPoll);
    if (wasQueued) showPlace(null);
  }
}
