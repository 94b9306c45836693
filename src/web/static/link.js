// The link to agentteam web, and whether what the page shows can be trusted.
/** The server answers /changes within two seconds, even when nothing has changed. */
const SILENCE_MS = 5000;
/** A busy team changes far more often than a reader can follow. */
const GAP_MS = 400;
const LOST =
  'agentteam web does not answer, so this page is out of date. Check that it runs, and that your tunnel is up. The page keeps trying, and keeps what you typed.';

const authorization = `Bearer ${new URLSearchParams(location.search).get('token')}`;
const banner = document.getElementById('lost');
let heard = { version: -1, now: 0 };
let outage = new AbortController();

export function isStale() {
  return heard.version < 0 || !banner.hidden;
}

/** It is given up when the page goes stale, since a stalled connection may never end. */
export function request(path, options = {}) {
  return fetch(path, { ...options, headers: { authorization, 'x-heard-at': heard.now }, signal: outage.signal });
}

/** Calls `onPulse` every second or two, with whether anything has changed. */
export async function listen(onPulse) {
  for (;;) {
    const { version } = heard;
    const wasStale = isStale();
    const trouble = await pulse();
    banner.textContent = trouble;
    banner.hidden = !trouble;
    if (trouble) {
      outage.abort();
      outage = new AbortController();
    }
    onPulse(wasStale || heard.version !== version);
    await new Promise((resolve) => setTimeout(resolve, GAP_MS));
    if (document.hidden)
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

async function pulse() {
  try {
    const signal = AbortSignal.timeout(SILENCE_MS);
    const response = await fetch(`changes?after=${heard.version}`, { headers: { authorization }, signal });
    if (response.status === 401) return `This page is out of date. ${await response.text()}`;
    heard = await response.json();
    return heard.trouble;
  } catch {
    return LOST;
  }
}
