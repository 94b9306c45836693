import { createHash } from 'node:crypto';
import type { ShownScreen } from '../api/host.ts';
import { linesOf } from '../terminal/screen.ts';
import type { RolePane } from './role-pane.ts';

/** What moves while a dialog stands still: a spinner, and the dot that blinks before a tool call. */
const ANIMATED = /[\u2800-\u28ff]|^[⏺●]/gm;
const KEYS: Record<string, string> = { enter: '\r', escape: '\x1b', tab: '\t', space: ' ' };
const ARROWS: Record<string, string> = { up: 'A', down: 'B', right: 'C', left: 'D' };

export function showDialog(role: RolePane): ShownScreen {
  role.look();
  const { state, since, typedAt, process } = role.state;
  const text = linesOf(role.pane.screen).join('\n').trimEnd();
  if (state !== 'asking') return { text, dialog: null };
  // The times tell it from the same question asked again, and from a selection that was moved and shows only in colour.
  const identity = [process?.tag, since, typedAt, text.replace(ANIMATED, ' ').replace(/ +$/gm, '')];
  return { text, dialog: createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 16) };
}

/** Nothing here may wait, as the screen could change between the comparison and the key. */
export function answerDialog(role: RolePane, dialog: string, key: string): boolean {
  // A key that is held back would be pressed later, on some other screen.
  if (role.keyboard.holding || showDialog(role).dialog !== dialog) return false;
  const arrow = ARROWS[key] && `\x1b${role.pane.screen.modes.applicationCursor ? 'O' : '['}${ARROWS[key]}`;
  role.type(Buffer.from(arrow ?? KEYS[key] ?? key));
  return true;
}
