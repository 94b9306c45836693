// The server draws the page. This fetches it anew, and patches what differs.
import { showDrafts } from './drafts.js';
import { isStale, request } from './link.js';
import { patch } from './patch.js';
import { keepingPosition, place, viewName } from './place.js';

const page = document.getElementById('page');
/** What the person is deciding on, as they were shown it. */
let pinned = null;
let loading = null;
let wanted = false;

/** One request at a time, however fast changes come. It resolves once the page is as new as this call. */
export function refresh() {
  wanted = true;
  loading ??= load().finally(() => {
    loading = null;
  });
  return loading;
}

/** Lets the next update replace what the person was deciding on. */
export function unpin() {
  pinned = null;
}

export function hasFailed() {
  return wanted && !loading;
}

async function load() {
  while (wanted) {
    wanted = false;
    const { hash } = location;
    try {
      const response = await request(`view?${hash.slice(1)}`);
      const text = await response.text();
      // While the server is silent, what was being read stays on the page.
      if (hash !== location.hash || isStale()) continue;
      if (!response.ok) throw new Error(text);
      show(text);
    } catch (error) {
      if (!isStale()) page.dataset.fault = `This page could not be updated. ${error.message}`;
      wanted = true;
      return;
    }
  }
}

function show(markup) {
  const next = new DOMParser().parseFromString(markup, 'text/html').getElementById('page');
  for (const time of next.querySelectorAll('time')) time.textContent = new Date(time.dateTime).toLocaleString('sv');
  document.title = next.dataset.title;
  keepPinned(next.querySelector('[data-version]'));
  keepingPosition(() => {
    patch(page, next);
    showDrafts();
  });
  const search = document.getElementById('search');
  if (search !== document.activeElement) search.value = place().get('q') ?? '';
  page.dispatchEvent(new Event('drawn'));
}

function keepPinned(next) {
  const view = `${viewName()} ${place().get('whole')}`;
  if (pinned?.view !== view) pinned = null;
  if (!next) return;
  if (!pinned || pinned.node.dataset.version === next.dataset.version) {
    pinned = { view, node: next.cloneNode(true) };
    return;
  }
  const kept = pinned.node.cloneNode(true);
  kept.classList.add('outdated');
  next.replaceWith(kept);
}
