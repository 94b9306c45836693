import type { InboxItem } from '../../features/inbox/index.ts';

export interface Mark {
  glyph: string;
  colour?: 'magenta' | 'red' | 'yellow' | 'green' | 'cyan';
}

/** The same in the inbox and in the tree. */
export const INBOX_MARKS: Record<InboxItem['kind'], Mark> = {
  dialog: { glyph: '!', colour: 'magenta' },
  question: { glyph: '?', colour: 'magenta' },
  approval: { glyph: '◆', colour: 'magenta' },
  exited: { glyph: '✗', colour: 'red' },
  unreachable: { glyph: '~', colour: 'red' },
  held: { glyph: '‖', colour: 'magenta' },
  task: { glyph: '◆', colour: 'magenta' },
  stuck: { glyph: '!', colour: 'red' },
  ready: { glyph: '◆', colour: 'green' },
  failed: { glyph: '✗', colour: 'red' },
  notice: { glyph: '!', colour: 'yellow' },
  message: { glyph: '◆', colour: 'magenta' },
};

/** What Enter does, where that is more than to open it. */
export const VERBS: Partial<Record<InboxItem['kind'], string>> = {
  dialog: 'go there',
  exited: 'go there',
  unreachable: 'go there',
  question: 'answer',
  approval: 'review',
  ready: 'review',
  stuck: 'review',
};
