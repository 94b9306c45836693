import { html } from 'hono/html';
import type { FilesCall } from '../../team/command.ts';
import { ADMIN } from '../../tickets/address.ts';
import type { PageState } from '../feed.ts';

/** Markup in which every value has been escaped. */
export type Html = ReturnType<typeof html>;

/** What the reader has opened. It lives in the address, after the #. */
export interface Place {
  ticket?: string;
  tab?: string;
  /** Present when every finished thread is listed. */
  all?: string;
}

export function href(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
}

/** A button that runs a command. The fields of a form around it are added to the input. */
export function button(label: string, command: string, input: object, look = ''): Html {
  return html`<button type="button" class="${look}" data-do="${command}" data-input="${JSON.stringify(input)}">${label}</button>`;
}

/** A word in the colour of the state that it names. */
export function badge(state: string, label: string = state): Html {
  return html`<span class="badge ${state}">${label}</span>`;
}

/** A part of a bar, by fractions of its length. SVG needs no inline style, which the page forbids. */
export function segment(from: number, to: number, look: string): Html {
  const width = Math.max(to - from, 0.006);
  const percent = (fraction: number): string => `${(100 * fraction).toFixed(2)}%`;
  return html`<rect class="${look}" x="${percent(Math.min(from, 1 - width))}" width="${percent(width)}" height="100%" rx="2"></rect>`;
}

export function callOf({ project, records }: PageState): FilesCall {
  return {
    caller: ADMIN,
    cwd: project.root,
    write: () => {},
    project,
    records: () => records,
    allRecords: () => records,
  };
}
