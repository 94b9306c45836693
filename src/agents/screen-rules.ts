import { linesOf, type Screen } from '../terminal/screen.ts';
import { type BoxRules, boxFinder, type FoundBox, lineFinder, prose } from './find-box.ts';
import type { Reading, RoleState } from './profile.ts';

// The host reads screens with this file, and must stay small: nothing here may load a package.

/** How to read one agent's screen. It is plain data, and every pattern is the source of a regular expression. */
export interface ScreenRules {
  /** Whether the input box can be found. If not, receipts are unverified and drafts are inferred from keys. */
  seesBox: boolean;
  /** A box of several lines. */
  box?: BoxRules;
  /** A box of one line: matches the cursor's line, and its first group is the draft. */
  input?: string;
  /** An error whose evidence matches this is a usage limit. */
  spent?: string;
  /** Matches its report, title or footer while commands run in the background. Its first group is how many. */
  background?: string;
  /** The first that holds gives the state. If none does, the agent is idle as long as its box is on screen. */
  rules: StateRule[];
}

export interface StateRule extends Conditions {
  /** Never `idle`, so a faulty rule can hold a ticket back but cannot type it into a dialog. */
  state: Exclude<RoleState, 'idle' | 'starting' | 'exited' | 'stopped' | 'unreachable'>;
  /** `${text}` and `${message}` stand for what the rule looked at. */
  why: string;
  unless?: Conditions;
}

/** All that are given must hold. */
interface Conditions {
  /** Matches the whole state that the agent reports by OSC 7501, or `none`. */
  report?: string;
  /** Matches that report's message. */
  message?: string;
  /** Matches one of the reports on its sub-tasks and dialogs, as `ID STATE MESSAGE`. */
  child?: string;
  title?: string;
  box?: 'shown' | 'hidden' | 'empty';
  /** Matches the last five lines as they stand. */
  lines?: string;
  /** Matches the part of the screen that `in` names, read as one line with no frames. */
  text?: string;
  in?: 'screen' | 'footer' | 'above_box' | 'below_box';
  /** Narrows `text` to the lines from the last one that matches this. */
  from?: string;
  /** In milliseconds. */
  printed_within?: number;
}

/** What the rules look at in one reading. */
interface Subject {
  screen: Screen;
  found: FoundBox | null;
  now: number;
}

type Test = (subject: Subject) => boolean;

/** With no rule to go by, a program that has printed nothing for this long is at rest. */
const QUIET_MS = 1000;
const LAST_LINES = 5;
const FOOTER_ROWS = 6;
/** An error may fill the screen, and its `why` goes into one line of a table. */
const MAX_QUOTE = 400;

export function screenReader(rules: ScreenRules): (screen: Screen, now: number) => Reading {
  const finders = [rules.input !== undefined && lineFinder(rules.input), rules.box && boxFinder(rules.box)];
  const compiled = rules.rules.map((rule) => ({
    rule,
    holds: testOf(rule),
    excepted: rule.unless && testOf(rule.unless),
  }));
  const spent = new RegExp(rules.spent ?? '(?!)', 'i');
  const seesWork = rules.rules.some(({ state }) => state === 'working');
  const noBox = rules.box ? 'its input box is not on screen' : `the cursor's line does not match ${rules.input}`;

  return (screen, now) => {
    const found = finders.reduce<FoundBox | null>((box, find) => box ?? (find ? find(screen) : null), null);
    const box = found && { text: found.text, scrolled: found.scrolled, beforeText: found.beforeText };
    const subject = { screen, found, now };
    const rule = compiled.find(({ holds, excepted }) => holds(subject) && !excepted?.(subject))?.rule;
    if (rule) {
      const why = explain(rule, subject);
      const state = rule.state === 'error' && spent.test(why) ? 'limited' : rule.state;
      // The agent goes on reporting its last error even while the person has a menu open.
      if (state === 'error' && rules.seesBox && !box) return { state: 'unknown', box, why: noBox };
      return { state, box: hidesBox(rule) ? null : box, why };
    }
    if (box) return { state: 'idle', box, why: 'it is at rest and shows its input box' };
    if (!(rules.seesBox && seesWork) && printedWithin(QUIET_MS, subject)) {
      return { state: 'working', box, why: 'it is printing' };
    }
    return rules.seesBox ? { state: 'unknown', box, why: noBox } : { state: 'idle', box, why: 'its output is quiet' };
  };
}

/** What looks like a box may be a dialog's own field, or be painted before the agent can take a prompt. */
function hidesBox({ state, lines }: StateRule): boolean {
  return state === 'unknown' || (state === 'asking' && lines === undefined);
}

/** The cheap tests come first, since a screen is read before every key. */
function testOf(conditions: Conditions): Test {
  const { report, message, child, title, box, lines, text, printed_within: within } = conditions;
  const matching = (source: string | undefined, flags: string, texts: (subject: Subject) => string[]): Test | false => {
    if (source === undefined) return false;
    const pattern = new RegExp(source, flags);
    return (subject) => texts(subject).some((it) => pattern.test(it));
  };
  const tests: (Test | false)[] = [
    box !== undefined && (({ found }) => (box === 'empty' ? found?.text === '' : (box === 'shown') === Boolean(found))),
    within !== undefined && ((subject) => printedWithin(within, subject)),
    matching(report && `^(?:${report})$`, '', ({ screen }) => [screen.status?.state ?? 'none']),
    matching(message, 'i', ({ screen }) => [screen.status?.message ?? '']),
    matching(child, 'i', ({ screen }) => childrenOf(screen)),
    matching(title, '', ({ screen }) => [screen.title]),
    matching(lines, 'm', ({ screen }) => [lastLines(screen).join('\n')]),
    matching(text, 'i', (subject) => [textOf(conditions, subject)]),
  ];
  const given = tests.filter((test) => test !== false);
  return (subject) => given.every((test) => test(subject));
}

function explain(rule: StateRule, subject: Subject): string {
  const { screen } = subject;
  const messageOf = (): string => {
    const pattern = new RegExp(rule.child ?? '(?!)', 'i');
    const child = childrenOf(screen).findIndex((it) => pattern.test(it));
    return ([...(screen.status?.children.values() ?? [])][child] ?? screen.status)?.message ?? '';
  };
  return rule.why.replace(/\$\{(text|message)\}/g, (_, name) =>
    (name === 'text' ? textOf(rule, subject) : prose([messageOf()])).slice(0, MAX_QUOTE),
  );
}

function childrenOf({ status }: Screen): string[] {
  return [...(status?.children ?? [])].map(([id, { state, message }]) => `${id} ${state} ${prose([message])}`);
}

function printedWithin(ms: number, { screen, now }: Subject): boolean {
  return now - (screen.lastOutputAt ?? 0) < ms;
}

function textOf({ in: part = 'footer', from }: Conditions, { screen, found }: Subject): string {
  const all = linesOf(screen);
  const lines = {
    screen: () => all,
    footer: () => all.filter((line) => line.trim()).slice(-FOOTER_ROWS),
    above_box: () => all.slice(0, found?.top),
    below_box: () => (found ? all.slice(found.bottom) : []),
  }[part]();
  const start = from === undefined ? null : new RegExp(from);
  const first = start ? lines.findLastIndex((line) => start.test(line)) : 0;
  // In a small pane the line that begins a long message has scrolled away, and all that is left belongs to it.
  return prose(lines.slice(Math.max(0, first)).map((line) => line.replace(/[\u2500-\u259f]/g, ' ')));
}

/** The last non-empty lines, with wrapped rows joined so that a narrow pane does not split a phrase. */
function lastLines(screen: Screen): string[] {
  const lines: string[] = [];
  let line = '';
  for (let y = screen.rows - 1; y >= 0 && lines.length < LAST_LINES; y--) {
    line = screen.line(y) + line;
    if (y > 0 && screen.isWrapped(y)) continue;
    if (line.trimEnd()) lines.unshift(line.trimEnd());
    line = '';
  }
  return lines;
}
