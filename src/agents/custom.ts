import type { ScreenRules } from '../config/schema/agents.ts';
import type { Screen } from '../terminal/screen.ts';
import type { InputBox, Profile, Reading, RoleState } from './profile.ts';

/** With no rule to go by, a program that has printed nothing for this long is at rest. */
const QUIET_MS = 1000;
const FOOTER_LINES = 5;

/** Any command, with no knowledge of its flags. */
export function plainCommand(command: string[]): Profile {
  return {
    command,
    takesInstructions: false,
    interrupt: ['\x1b'],
    launch: () => ({ args: [], env: {} }),
    ...screenReader({}),
  };
}

/** Reads a screen by the user's patterns. */
export function screenReader(rules: ScreenRules): Pick<Profile, 'read' | 'seesBox'> {
  const input = rules.input === undefined ? null : new RegExp(rules.input);
  const ranked: [RoleState, string | undefined][] = [
    ['asking', rules.dialog],
    ['limited', rules.limit],
    ['working', rules.working],
  ];
  const signs = ranked.flatMap(([state, source]) => (source ? [{ state, pattern: new RegExp(source, 'm') }] : []));

  function read(screen: Screen, now: number): Reading {
    const box = input && findBox(screen, input);
    const footer = lastLines(screen).join('\n');
    const sign = signs.find(({ pattern }) => pattern.test(footer));
    if (sign) return { state: sign.state, box, why: `its screen matches ${sign.pattern.source}` };
    if (box) return { state: 'idle', box, why: `the cursor's line matches ${input.source}` };
    if (input && rules.working)
      return { state: 'unknown', box, why: `the cursor's line does not match ${input.source}` };
    if (now - (screen.lastOutputAt ?? 0) < QUIET_MS) return { state: 'working', box, why: 'it is printing' };
    if (input) return { state: 'unknown', box, why: `the cursor's line does not match ${input.source}` };
    return { state: 'idle', box, why: 'its output is quiet' };
  }

  return { read, seesBox: input !== null };
}

function findBox(screen: Screen, input: RegExp): InputBox | null {
  let first = screen.cursor.y;
  let last = first;
  while (screen.isWrapped(first)) first--;
  while (last + 1 < screen.rows && screen.isWrapped(last + 1)) last++;
  const line = Array.from({ length: last - first + 1 }, (_, row) => screen.line(first + row)).join('');
  const match = input.exec(line) ?? input.exec(line.trimEnd());
  return match && { text: (match[1] ?? '').trim(), scrolled: false };
}

/** The last non-empty lines, with wrapped rows joined so that a narrow pane does not split a phrase. */
function lastLines(screen: Screen): string[] {
  const lines: string[] = [];
  let line = '';
  for (let y = screen.rows - 1; y >= 0 && lines.length < FOOTER_LINES; y--) {
    line = screen.line(y) + line;
    if (y > 0 && screen.isWrapped(y)) continue;
    if (line.trimEnd()) lines.unshift(line.trimEnd());
    line = '';
  }
  return lines;
}
