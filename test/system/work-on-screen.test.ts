import { expect, test } from 'vitest';
import { startBuilders } from '../features/changes/team.ts';
import { startTeam } from '../support/team.ts';

const SLOW = { timeout: 30_000 };

test('from the tree, changes are started, answered, revised and cancelled, each in one row', async () => {
  const team = await startBuilders({
    roles: { PM01: {}, DEV01: { check: 'true' } },
    config: { isolation: 'worktree' },
  });
  const ready = await team.ready('Add hostOf', { 'host.js': '1\n' });
  const screen = await team.attach({ cols: 80, rows: 24 });
  const tree = () => screen.lines().flatMap((line) => /[│┤].(.*\S)/.exec(line)?.[1] ?? []);

  screen.press('C-b', 'c');
  screen.type('Add isAbsolute to paths\r');
  const step = await team.given('Add isAbsolute');
  await screen.waitFor(/DEV01 \w+ \d+ .*Add isAbsolute/);
  team.reply(step, { verdict: 'question', body: 'Does "//host" count?' });
  await screen.waitFor('Does "//host" count?');
  expect(tree().slice(0, 4)).toEqual([
    '? Add isAbsolute to paths',
    '  DEV01 asks now',
    '  Does "//host" count?',
    expect.stringMatching(/^◆ Add hostOf/),
  ]);

  // Its step answers too, though that is addressed to the builder.
  screen.press('C-b', 't', 'Right', 'Down', 'a');
  await screen.waitFor(/from DEV01.*host" count\?.*Answer/s);
  screen.type('No\r');
  await screen.waitFor('● Add isAbsolute');
  await screen.waitForGone('asks');
  screen.press('Up', 'c');
  await screen.waitFor(/Cancel \d+ Add isAbsolute/);
  screen.press('y');
  await screen.waitFor('– Add isAbsolute');

  await screen.waitFor('ready  +1 −0 ✓ checks');
  screen.press('g', 'Enter');
  await screen.waitFor('host.js');
  screen.press('q');
  await screen.waitForGone('host.js');
  screen.press('R');
  screen.type('Use URL\r');
  await team.build('Add hostOf', { 'host.js': '2\n' });
  await team.becomes(ready, 'ready', ({ head }) => head !== ready.head);
  await team.command('merge', { ticket: ready.id });
  await screen.waitFor(/✓ Add hostOf +merged [\da-f]{7}/);

  const story = (await team.json('timeline', ready.id)).map(({ text }) => text);
  expect(story.filter((text) => !/^[A-Z][^=]*\.$/.test(text))).toEqual([]);
  expect(story.join('\n')).toMatch(
    /DEV01 received the build step.*passed `true`.*You sent it back: Use URL.*merged as/s,
  );
});

test('resting roles fold, though not while the person types, and a dialog and a shell get room', async () => {
  const roles = ['PM01', 'DEV01', 'DEV02', 'DEV03', 'QA01'];
  const team = await startTeam({ roles });
  for (const role of roles) await team.waitForState(role, 'idle');
  const screen = await team.attach({ cols: 150, rows: 40 });
  const shown = () => roles.filter((role) => screen.text().includes(`agent ${role}`));
  await expect.poll(shown, SLOW).toEqual(roles);

  screen.type('a');
  await team.role('DEV02').order({ set: { mode: 'working' } });
  for (let typed = 'a'; !/DEV02 .*working/.test(screen.text()) || typed.length < 30; typed += 'a') {
    screen.type('a');
    await screen.waitFor(`> ${typed.slice(0, 39)}a`);
    expect(shown()).toEqual(roles);
  }
  await expect.poll(shown, SLOW).toEqual(['PM01', 'DEV02']);
  await screen.waitFor(/2 DEV01 .*idle.*\n 4 DEV03 .*idle.*\n 5 QA01 .*idle/);

  screen.type('\x02%stty size\r');
  await screen.waitFor(/^\d+ 107/m);
  screen.click(screen.find('5 QA01'));
  await screen.waitFor('agent QA01');

  await team.role('DEV01').order({ set: { mode: 'dialog' } });
  await screen.waitFor('1 needs you');
  screen.press('C-b', 'a');
  await expect.poll(shown, SLOW).toEqual(['DEV01']);
  await team.role('DEV01').order({ set: { mode: 'idle' } });
  await screen.waitFor('agent DEV02');
});
