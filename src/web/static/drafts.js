// What is typed is kept in the browser until it has been sent, or the person discards it.
import { placeLink } from './place.js';

const prefix = `agentteam ${document.getElementById('page').dataset.project} `;
const unsent = document.getElementById('unsent');
/** A browser may forbid storage. The drafts then last as long as the page. */
const storage = attempt(() => localStorage) ?? {};
let listed;

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function fieldsIn(root) {
  return [...root.querySelectorAll('[data-draft]')];
}

export function saveDraft({ value: text, dataset }) {
  if (text) storage[prefix + dataset.draft] = JSON.stringify({ text, about: dataset.about, link: placeLink() });
  else delete storage[prefix + dataset.draft];
}

/** Takes note of a form's texts, and returns what drops them once they are sent. Any that were typed on are kept. */
export function sending(form) {
  const sent = form ? fieldsIn(form).map(({ value, dataset }) => [prefix + dataset.draft, value]) : [];
  return () => {
    for (const [key, text] of sent) if (storage[key] && JSON.parse(storage[key]).text === text) discard(key);
  };
}

/** Fills each field with its draft, and lists the drafts whose field is not on the page. */
export function showDrafts() {
  const others = new Set(Object.keys(storage).filter((key) => key.startsWith(prefix)));
  for (const field of fieldsIn(document)) {
    const key = prefix + field.dataset.draft;
    others.delete(key);
    const text = storage[key] && JSON.parse(storage[key]).text;
    if (!text || field.value === text) continue;
    field.value = text;
    field.closest('details')?.setAttribute('open', '');
  }
  const drafts = [...others].sort().map((key) => ({ key, ...JSON.parse(storage[key]) }));
  if (JSON.stringify(drafts) === listed) return;
  listed = JSON.stringify(drafts);
  unsent.hidden = drafts.length === 0;
  unsent.firstChild.textContent = `Text that you have not sent (${drafts.length})`;
  unsent.lastChild.replaceChildren(...drafts.flatMap(draftView));
}

function draftView({ key, text, about, link }) {
  const element = (name, properties) => Object.assign(document.createElement(name), properties);
  const onclick = () => {
    discard(key);
    showDrafts();
  };
  const heading = element('div', { className: 'line' });
  heading.append(
    element('a', { className: 'link grow', href: link, textContent: about }),
    element('button', { className: 'small', textContent: 'Discard', onclick }),
  );
  return [heading, element('p', { className: 'typed', textContent: text })];
}

function discard(key) {
  delete storage[key];
  for (const field of fieldsIn(document)) if (prefix + field.dataset.draft === key) field.value = '';
}
