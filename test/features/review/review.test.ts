import { expect, test } from 'vitest';
import { AGENTTEAM } from '../../support/sandbox.ts';
import { openScreen } from '../../support/screen.ts';
import { startBuilders } from '../changes/team.ts';

const numbered = (edits = {}) =>
  Array.from({ length: 80 }, (_, index) => `${edits[index + 1] ?? `const value${index + 1} = ${index + 1};`}\n`).join(
    '',
  );
const FIRST = { 8: 'const value8 = limit;', 60: 'const sixty = "\x1b]52;c;aGk=\x07\x1b[2J";' };

test.for([
  [80, 24],
  [200, 50],
])('at %ix%i a change is commented on, sent back, reviewed again and merged', async ([cols, rows]) => {
  const team = await startBuilders({
    roles: { DEV01: { check: 'test -f lib/a.js' } },
    config: { isolation: 'worktree' },
    files: { 'lib/a.js': numbered(), 'lib/b.js': 'export const b = 1;\n' },
  });
  const change = await team.ask('Throttle logins');
  const edits = { 'lib/a.js': numbered(FIRST), 'lib/b.js': 'export const b = 2;\n', 'lib/yarn.lock': 'pinned\n' };
  await team.build('Throttle logins', edits, '# Done\n\nCounts the tries.');
  await team.becomes(change, 'ready');

  let screen = await team.attach({ cols, rows });
  screen.press('C-b', 'v');
  await screen.waitFor(/✓ test -f lib\/a\.js.*Counts the tries.* 8 +- const value8 = 8;.* 8 \+ const value8 = limit;/s);
  screen.press(']', 'v', 'j', 'c', 'Name the limit', 'Enter');
  await screen.waitFor(/limit;.*┃ lib\/a\.js:8.*┃ Name the limit/s);
  screen.press('/', 'sixty', 'Enter');
  await screen.waitFor('60 + const sixty = "␛]52;c;aGk=␇␛[2J";');
  expect(screen.clipboard).toEqual([]);
  screen.press('J', 's');
  await screen.waitFor(/▸ lib\/b\.js +✓ seen.*▸ lib\/yarn\.lock +new, lockfile/s);
  screen.press('C', 'Half a thou');
  await screen.waitFor('Half a thou');
  await expect
    .poll(async () => (await team.command('review-read', { reference: change.id })).draft.comments.at(-1).text)
    .toBe('Half a thou');
  process.kill(screen.pid, 'SIGKILL');

  screen = await team.attach({ cols, rows });
  screen.press('C-b', 'v');
  await screen.waitFor('R send 2 comments');
  screen.press('R', 'ght', 'Enter');
  await screen.waitFor('Sent 2 comments');
  const again = await team.build('Throttle logins', { 'lib/a.js': numbered({ ...FIRST, 8: 'const most = limit;' }) });
  expect(again.ticket.body).toMatch(
    /Half a thought.*lib\/a\.js:8.*```diff\W+-const value8 = 8;\W+\+const value8 = limit;\W+```\W+Name the limit/s,
  );
  await team.becomes(change, 'ready', ({ head }) => team.git('show', `${head}:lib/a.js`).includes('most'));

  const message = team.git('log', '-1', '--format=%B', (await team.change(change)).head);
  expect(message).toMatch(/^Half a thought\n\nlib\/a\.js:8:\n/);

  const alone = openScreen({ command: [...AGENTTEAM, 'review'], cwd: team.root, env: team.env, cols, rows });
  await alone.waitFor(/1 file.*since your last review/s);
  alone.press('G');
  await alone.waitFor(/- const value8 = limit;.*\+ const most = limit;/s);
  alone.press('a');
  await alone.waitFor('1/3 seen');
  alone.press('m');
  await alone.waitFor('Merge 001 into main?');
  alone.press('y');
  expect(await alone.ended()).toBe('exit code 0');
  expect(alone.text()).toContain('Merged 3 files into main.');
  expect(team.read('lib/a.js')).toContain('const most = limit;');
  await team.becomes(change, 'merged');
  expect((await team.command('review-read', { reference: change.id })).checks).toMatchObject([{ passed: true }]);
});
