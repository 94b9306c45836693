import { html } from 'hono/html';

/** Markup in which every value has been escaped. */
export type Html = ReturnType<typeof html>;

/** What the reader has opened. It lives in the address, after the #. */
export interface Place {
  ticket?: string;
  tab?: string;
  role?: string;
  /** In a review: all of the work rather than what is new, a folded file to show, and the line to comment on. */
  whole?: string;
  file?: string;
  line?: string;
  /** In the tree: its filter, the rows that are unfolded, and whether it lists all finished threads and older ones. */
  q?: string;
  open?: string;
  all?: string;
  older?: string;
}

/** The script adds the state of the tree, so that going back finds that as it was. */
export function href(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
}

interface ButtonOptions {
  look?: string;
  /** A question to put first. */
  confirm?: string;
  /** It ends a review, so it waits for all that is typed there to be dealt with, and then leads to the overview. */
  decides?: boolean;
  off?: boolean;
}

/** A button for one of `ACTIONS`. The fields of a form around it are added to the input. */
export function button(label: string, action: string, input: object, options: ButtonOptions = {}): Html {
  const { look = '', confirm = '', decides, off } = options;
  return html`<button type="button" class="${look}" data-key="${label}" data-do="${action}" data-input="${JSON.stringify(input)}"
    data-confirm="${confirm}" ${decides && 'data-decides'} ${off && 'data-off disabled'}>${label}</button>`;
}

/** A button that alters part of the place, and adds nothing to the browser's history. */
export function toggle(label: string, place: Place, pressed?: boolean): Html {
  return html`<button type="button" class="small" data-set="${JSON.stringify(place)}"
    ${pressed !== undefined && html`aria-pressed="${String(pressed)}"`}>${label}</button>`;
}

/** A field whose text the browser keeps under `draft` until it is sent. `about` names it among the unsent texts. */
export function field(name: string, label: string, draft: string, about: string, text = ''): Html {
  return html`<textarea name="${name}" rows="4" aria-label="${label}" placeholder="${label}" data-key="${draft}"
    data-draft="${draft}" data-about="${about}">${text}</textarea>`;
}

export function choice(name: string, label: string, options: [value: string, label: string][]): Html {
  return html`<select name="${name}" aria-label="${label}">${options.map(([value, text]) => html`<option value="${value}">${text}</option>`)}</select>`;
}

/** A word in the colour of the state that it names. */
export function badge(state: string, label: string = state): Html {
  return html`<span class="badge" data-state="${state}">${label}</span>`;
}

/**
 * Something that the person decides on. Once shown, it stays as it is: if another `version` comes, the script only
 * says so, and the buttons go on naming what was read.
 */
export function pinned(key: string, version: string, content: Html): Html {
  return html`<div data-key="${key}" data-version="${version}">
    <p class="banner line changed" role="status"><span class="grow">This has changed since you opened it.</span>
      <button type="button" class="small" data-reread>Read it again</button></p>
    <div data-key="${version}">${content}</div>
  </div>`;
}

/** A part of a bar, by fractions of its length. SVG needs no inline style, which the page forbids. */
export function segment(from: number, to: number, look: string): Html {
  const width = Math.max(to - from, 0.006);
  const percent = (fraction: number): string => `${(100 * fraction).toFixed(2)}%`;
  return html`<rect class="${look}" x="${percent(Math.min(from, 1 - width))}" width="${percent(width)}" height="100%" rx="2"></rect>`;
}
