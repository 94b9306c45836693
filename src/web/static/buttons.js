// Sends what a button asks for, once.
import { revealUnsent, sending } from './drafts.js';
import { isStale, request } from './link.js';
import { alter, go, viewName } from './place.js';
import { refresh, unpin } from './view.js';

const TOAST_MS = 5000;
/** After a tap, and after its result is drawn, no button takes another: it may be a new one under the same finger. */
const REST_MS = 700;
const NO_ANSWER =
  'No answer came. That was either begun within ten seconds or never will be. Look again once the page is back.';

const [toast, dialog] = ['toast', 'confirm'].map((id) => document.getElementById(id));
const underWay = new Set();
let restTimer = null;
let toastTimer;

const nameOf = ({ dataset }) => dataset.do + dataset.input;

export function enableButtons() {
  for (const button of document.querySelectorAll('button[data-do]')) {
    button.disabled = isStale() || 'off' in button.dataset || underWay.has(nameOf(button));
    button.ariaDisabled = restTimer ? 'true' : null;
  }
}

export async function press(button) {
  if (restTimer || button.disabled) return;
  // The page may be drawn again while the person is asked, and they mean what they tapped.
  const { form } = button;
  const dataset = { ...button.dataset };
  const decides = 'decides' in dataset;
  if (decides && hasOtherText(button)) return;
  if (dataset.confirm && !(await confirmed(dataset.confirm))) return;

  const view = viewName();
  const dropDrafts = sending(form);
  const fields = [...new FormData(form ?? undefined)].filter(([, value]) => value);
  underWay.add(nameOf({ dataset }));
  rest();
  say(`${dataset.key}…`, 'pending');
  const { ok, text } = await post(dataset.do, { ...Object.fromEntries(fields), ...JSON.parse(dataset.input) });
  say(text, ok ? '' : 'bad');
  if (ok) dropDrafts();
  else form?.querySelector('textarea')?.focus();
  if (ok && view === viewName()) {
    if (decides) go('#');
    if (form?.dataset.then) alter(JSON.parse(form.dataset.then));
    if (dataset.do === 'dialog-answer') unpin();
  }
  await refresh();
  underWay.delete(nameOf({ dataset }));
  rest();
}

/** A decision would leave behind any text that its button does not send. */
function hasOtherText(button) {
  const fields = [...document.querySelectorAll('#detail textarea')];
  const other = fields.find(
    ({ value, defaultValue, form }) => value.trim() !== defaultValue.trim() && form !== button.form,
  );
  // A tap on another line's number closes a comment that was not saved.
  if (!other && !revealUnsent(button.closest('[data-drafts]').dataset.drafts)) return false;
  say(
    `Nothing was done: “${button.dataset.key}” would leave out what you have typed. Send or clear that first.`,
    'bad',
  );
  other?.focus();
  return true;
}

async function post(action, input) {
  try {
    const response = await request(`do/${action}`, { method: 'POST', body: JSON.stringify(input) });
    return { ok: response.ok, text: await response.text() };
  } catch {
    return { ok: false, text: NO_ANSWER };
  }
}

/** Not `confirm()`, which would stop the page from hearing the server meanwhile. */
function confirmed(question) {
  dialog.querySelector('p').textContent = question;
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclick = ({ target }) => target.matches('button') && dialog.close(target.value);
    // A swipe back would leave the question over another view.
    window.onpopstate = () => dialog.close();
    dialog.onclose = () => resolve(dialog.returnValue === 'yes');
  });
}

function rest() {
  clearTimeout(restTimer);
  restTimer = setTimeout(() => {
    restTimer = null;
    enableButtons();
  }, REST_MS);
  enableButtons();
}

/** Only good news goes by itself. A refusal stays until the next tap. */
function say(text, look) {
  Object.assign(toast, { textContent: text, className: look, hidden: !text });
  clearTimeout(toastTimer);
  if (!look) toastTimer = setTimeout(() => Object.assign(toast, { hidden: true }), TOAST_MS);
}

export function hideRefusal() {
  if (!restTimer && toast.className === 'bad') toast.hidden = true;
}
