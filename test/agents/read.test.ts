import { expect, test } from 'vitest';
import { profileFor } from '../../src/agents/registry.ts';
import { screenReader } from '../../src/agents/screen-rules.ts';
import { Emulator } from '../../src/terminal/emulator.ts';

// The screens are as the real CLIs drew them in a pane of 40 by 10, with `▮` where the cursor was.

const RULE = '─'.repeat(40);
const [ABOVE, BELOW] = ['▄'.repeat(40), '▀'.repeat(40)];
const OPENCODE_EDGE = ` ╹${'▀'.repeat(37)}`;
const BRACKETED_PASTE = '\x1b[?2004h';
const dim = (text: string) => `\x1b[2m${text}\x1b[0m`;
const title = (text: string) => `\x1b]0;${text}\x07`;
const report = (record: string, message = '') => `\x1b]7501;state=${record}:msg=${btoa(message)}\x1b\\`;

function read(agent: string, signals: string, rows: string[]) {
  const screen = new Emulator(40, 10);
  const y = rows.findIndex((row) => row.includes('▮'));
  const cursor = y < 0 ? '\x1b[10;1H\x1b[?25l' : `\x1b[${y + 1};${rows[y].indexOf('▮') + 1}H`;
  screen.write(BRACKETED_PASTE + signals + rows.join('\r\n').replace('▮', '') + cursor);
  const { state, box } = screenReader(profileFor(agent, {}).screen)(screen, Date.now());
  return [state, box && `${box.scrolled ? '…' : ''}${box.text}`];
}

const claudeBox = [RULE, '❯ ▮', RULE];
const codexBox = [RULE, `› ▮${dim('Ask Codex to do anything')}`, RULE];
const geminiBox = ['  1 GEMINI.md file', ABOVE, ' > ▮  Type your message or @path/to/file', BELOW];
const opencodeBox = (mode = 'm') => [' ┃', ' ┃ ▮', ' ┃', ` ┃ ${mode}`, OPENCODE_EDGE];
const PROSE = ['│ Usage limit reached (429)', '│ ● 1. Keep trying', 'Enter to confirm · Esc to cancel'];

test.for([
  ['claude', report('done'), claudeBox],
  ['codex', report('done'), codexBox],
  ['gemini', title('◇  Ready (shop)'), geminiBox],
  ['opencode', report('idle'), opencodeBox()],
] as const)('%s is at rest under prose that looks like a dialog or a limit', ([agent, signals, box]) => {
  expect(read(agent, signals, [...PROSE, ...box])).toEqual(['idle', '']);
  // Without the cursor in it, the same box is only a picture of one.
  const picture = box.map((row) => row.replace('▮', ''));
  expect(read(agent, signals, picture)).toEqual(['unknown', null]);
});

test("Claude's box is read when the pane is too short for its lower edge", () => {
  const rows = ['─── ↑ 1 more ───────', '  then answer with agentteam reply', '  20261225-001 --verdict pass▮'];
  expect(read('claude', report('idle'), [...Array(7).fill(''), ...rows])).toEqual([
    'idle',
    '…then answer with agentteam reply 20261225-001 --verdict pass',
  ]);
});

test('Claude is at rest beside a background shell, but not while it runs a command with such words', () => {
  expect(read('claude', report('working', '1 shell still running'), claudeBox)).toEqual(['idle', '']);
  expect(read('claude', report('working', 'Running echo still running'), claudeBox)).toEqual(['working', '']);
});

test('an error is a limit only if it says so', () => {
  const retry = [RULE, `❯ ▮S${dim('end a message to try again')}`, RULE];
  expect(read('claude', report('error', 'API Error: Request rejected (429)'), retry)).toEqual(['limited', '']);
  expect(read('claude', report('error', 'API Error: 500'), retry)).toEqual(['error', '']);
  const limit = ['■ You’ve hit your usage limit. Try again', 'later.'];
  expect(read('codex', report('error'), [...limit, ...codexBox])).toEqual(['limited', '']);
  expect(read('codex', report('error'), [...limit, '■ stream disconnected', ...codexBox])).toEqual(['error', '']);
});

test('the box that Codex paints before its start-up dialogs gets nothing', () => {
  expect(read('codex', '', codexBox)).toEqual(['unknown', null]);
  const trust = report('blocked:id=startup/trust');
  expect(read('codex', trust, ['  saved.', '› 1. Trust and continue'])).toEqual(['asking', null]);
});

test('nor does the box that Gemini paints before its trust dialog, or OpenCode before it has a model', () => {
  expect(read('gemini', title('◇  Ready (shop)'), geminiBox.slice(1))).toEqual(['working', '']);
  expect(read('gemini', `${title('◇  Ready (shop)')}\x1b[?2004l`, geminiBox)).toEqual(['unknown', null]);
  expect(read('opencode', report('idle'), opencodeBox(''))).toEqual(['unknown', null]);
});

test("Gemini's dialogs count for more than its title", () => {
  const trust = [' │ ● 1. Trust folder (shop)           │', " │   3. Don't trust                   │"];
  expect(read('gemini', title('◇  Ready (shop)'), trust)).toEqual(['asking', null]);
  const limit = ['│ /stats model for usage details       │', '│ ● 1. Keep trying                     │'];
  expect(read('gemini', title('✦  Working… (shop)'), limit)).toEqual(['limited', null]);
});

test('a box that would run our prompt in a shell is no box', () => {
  expect(read('claude', report('idle'), [RULE, '! ▮', RULE])).toEqual(['unknown', null]);
  expect(read('codex', report('idle'), [RULE, '! ▮', RULE])).toEqual(['unknown', null]);
  expect(read('gemini', title('◇'), [ABOVE, ' ! ▮  Type your shell command', BELOW])).toEqual(['unknown', null]);
  expect(read('opencode', report('idle'), opencodeBox('Shell'))).toEqual(['unknown', null]);
});

test("OpenCode's draft is read on both sides of the cursor, and its limit lasts until it is cleared", () => {
  const draft = [' ┃', ' ┃ ▮', ' ┃ second line', ' ┃', ' ┃ m', OPENCODE_EDGE];
  expect(read('opencode', report('idle'), draft)).toEqual(['idle', 'second line']);
  const limited = report('error:id=agentteam-error', '429 Slow down') + report('idle');
  expect(read('opencode', limited, opencodeBox())).toEqual(['limited', '']);
  expect(read('opencode', limited + report('clear:id=agentteam-error'), opencodeBox())).toEqual(['idle', '']);
});

test.for([RULE, ' '.repeat(40), ''])("Codex's draft is read past its blank rows, between edges of %j", (edge) => {
  const footer = ['  stand-in default · /shop', '  ← for agents'];
  const boxed = (...rows: string[]) => read('codex', report('idle'), ['• hi', edge, ...rows, edge, ...footer]);
  expect(boxed(codexBox[1])).toEqual(['idle', '']);
  expect(boxed('› ▮', '', '  third line')).toEqual(['idle', 'third line']);
  expect(boxed(`${'› the end of a'.padEnd(39)}↑`, '  long one▮')).toEqual(['idle', '…the end of a long one']);
  const alternate = `\x1b[?1049h${report('idle')}`;
  expect(read('codex', alternate, [edge, '› typed▮', edge, footer[0], ''])).toEqual(['idle', 'typed']);
  expect(read('codex', alternate, [edge, '› ▮', '', '  with no footer'])[1]).toBeTruthy();
});

test.for([
  "You've hit your 5-hour limit · resets 5:44pm (UTC)",
  "You've reached your Opus limit",
  "You're out of extra usage · resets 3pm",
  'Credit balance is too low',
  'Your organization has used up its monthly allowance',
  '402 Payment Required',
])('%j is a spent allowance', (message) => {
  expect(read('claude', report('error', message), claudeBox)).toEqual(['limited', '']);
});

test.for(['API Error: 529 Overloaded', 'Prompt is too long', 'Connection reset by peer', 'Please run /login'])(
  '%j is an error, but not while the person has a menu open',
  (message) => {
    expect(read('claude', report('error', message), claudeBox)).toEqual(['error', '']);
    expect(read('claude', report('error', message), ['Select model'])).toEqual(['unknown', null]);
  },
);

test("Codex's sparkles are no draft", () => {
  const rows = ['      ⠈     ⢀', `›⠁▮${dim('Ask Codex to do anything')}   ⠈  ⠁`, '  ⢀   ⠄  ⠠', '  model · /shop'];
  expect(read('codex', report('idle'), rows)).toEqual(['idle', '']);
});

test('Claude that reports nothing is not taken to be at rest while it writes an answer', () => {
  const rows = ['● The first words of', ...claudeBox, '  my status line'];
  expect(read('claude', '', rows)).toEqual(['unknown', null]);
  expect(read('claude', title('◐ Claude Code'), rows)).toEqual(['working', '']);
  expect(read('claude', title('✳ Claude Code'), rows)).toEqual(['idle', '']);
});
