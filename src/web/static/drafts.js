// What is typed is kept in the browser until it has been sent, or the person discards it.
import { placeLink } from './place.js';

const prefix = `agentteam ${document.getElementById('page').dataset.project} `;
const unsent = document.getElementById('unsent');
/** A browser may forbid storage. The drafts then last as long as the page. */
const storage = attempt(() => localStorage) ?? {};
/** The fields that hold a draft. One draft may be in two: in the inbox and in its ticket, or in another tab. */
const filled = new WeakSet();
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

function selectsOf(form) {
  return [...form.querySelectorAll('select')];
}

/** Keeps a form's text with its choices: a text that came back alone would be sent with the wrong verdict or workflow. */
export function saveDraft(form) {
  const choices = Object.fromEntries(selectsOf(form).map(({ name, value }) => [name, value]));
  for (const { value: text, dataset } of fieldsIn(form)) {
    const key = prefix + dataset.draft;
    if (text) storage[key] = JSON.stringify({ text, choices, about: dataset.about, link: placeLink() });
    else delete storage[key];
  }
  showDrafts();
}

/** Takes note of a form's texts, and returns what drops them once they are sent. Any that were typed on are kept. */
export function sending(form) {
  const sent = form ? fieldsIn(form).map(({ value, dataset }) => [prefix + dataset.draft, value]) : [];
  return () => {
    for (const [key, text] of sent) if (storage[key] && JSON.parse(storage[key]).text === text) delete storage[key];
    showDrafts();
  };
}

/** Fills each field with its draft, and lists the drafts whose field is not on the page. */
export function showDrafts() {
  const others = new Set(Object.keys(storage).filter((key) => key.startsWith(prefix)));
  for (const field of fieldsIn(document)) {
    const key = prefix + field.dataset.draft;
    others.delete(key);
    if (storage[key]) fill(field, JSON.parse(storage[key]));
    else if (filled.delete(field)) field.value = '';
  }
  const drafts = [...others].sort().map((key) => ({ key, ...JSON.parse(storage[key]) }));
  if (JSON.stringify(drafts) === listed) return;
  listed = JSON.stringify(drafts);
  unsent.hidden = drafts.length === 0;
  unsent.firstChild.textContent = `Text that you have not sent (${drafts.length})`;
  unsent.lastChild.replaceChildren(...drafts.flatMap(draftView));
}

/** Opens the list of unsent texts if it has a draft whose name begins so, and says whether it has. */
export function revealUnsent(start) {
  const onPage = fieldsIn(document).map(({ dataset }) => prefix + dataset.draft);
  const isListed = Object.keys(storage).some((key) => key.startsWith(prefix + start) && !onPage.includes(key));
  if (isListed) unsent.open = true;
  return isListed;
}

function fill(field, { text, choices = {} }) {
  filled.add(field);
  for (const select of selectsOf(field.form)) {
    const option = [...select.options].find(({ value }) => value === choices[select.name]);
    if (option && !option.selected) option.selected = true;
  }
  if (field.value === text) return;
  field.value = text;
  field.closest('details')?.setAttribute('open', '');
}

function draftView({ key, text, about, link }) {
  const element = (name, properties) => Object.assign(document.createElement(name), properties);
  const onclick = () => {
    delete storage[key];
    showDrafts();
  };
  const heading = element('div', { className: 'line' });
  heading.append(
    element('a', { className: 'link grow', href: link, textContent: about }),
    element('button', { className: 'small', textContent: 'Discard', onclick }),
  );
  return [heading, element('p', { className: 'typed', textContent: text })];
}
