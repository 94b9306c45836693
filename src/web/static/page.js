import { enableButtons, hideRefusal, press } from './buttons.js';
import { saveDraft, showDrafts } from './drafts.js';
import { isStale, listen } from './link.js';
import { alter, go, place } from './place.js';
import { hasFailed, refresh, unpin } from './view.js';

const SEARCH_MS = 200;
let searchTimer;

document.addEventListener('click', async (event) => {
  hideRefusal();
  const target = event.target.closest('[data-do], [data-set], [data-reread], a[href^="#"]');
  if (!target || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { dataset } = target;
  if (dataset.do) return press(target);
  if (dataset.set) {
    const changes = JSON.parse(dataset.set);
    alter(changes);
    if ('q' in changes) document.getElementById('search').value = changes.q;
  } else if ('reread' in dataset) unpin();
  else go(target.getAttribute('href'), target);
  await refresh();
  if ('reread' in dataset) document.querySelector('[data-version]')?.scrollIntoView();
  if (target.matches('.code a')) document.querySelector('.comment textarea')?.focus();
});

document.addEventListener('input', ({ target }) => {
  if (target.form) saveDraft(target.form);
  if (target.id !== 'search') return;
  // Safari allows only so many changes of the address in a row.
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => {
    alter({ q: target.value });
    void refresh();
  }, SEARCH_MS);
});

document.getElementById('page').addEventListener('drawn', enableButtons);
window.addEventListener('popstate', refresh);
window.addEventListener('storage', showDrafts);
document.getElementById('no-script').remove();
showDrafts();
enableButtons();
void listen((changed) => {
  enableButtons();
  // A role's screen changes with no word from the server.
  if (!isStale() && (changed || hasFailed() || place().has('role'))) void refresh();
});
