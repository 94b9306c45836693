import { expect, test } from 'vitest';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { startTeam } from '../support/team.ts';

const notices = async (team) => (await team.status()).attention.map(({ text }) => text);
const verbs = (role) => role.prompts.map((prompt) => prompt.match(/^\w+/)[0]);

test('a role that sits on its task is reminded, then the person is told; the lead and a stall only tell', async () => {
  const limits = { nudge_after: '300ms', nudges: 2, stall: '1s' };
  const team = await startTeam({ roles: ['PM01', 'DEV01', 'QA01'], config: { limits } });
  const screen = await team.attach();
  await team.role('QA01').order({ set: { stayWorking: true } });
  const [first, second] = ['Throttle logins', 'Log lockouts'].map((title) => team.drop('ADMIN', 'DEV01', title));
  const plan = team.drop('ADMIN', 'PM01', 'Plan the week');
  team.drop('ADMIN', 'QA01', 'Run everything');

  await team.role('DEV01').waitForPrompt(second.file);
  expect(verbs(team.role('DEV01')).slice(0, 4)).toEqual(['Read', 'Reminder', 'Reminder', 'Read']);
  await expect
    .poll(() => notices(team))
    .toEqual(
      expect.arrayContaining([
        'DEV01 has not answered 001 after 2 reminders. Its queue moves on.',
        expect.stringMatching(/^PM01 .* asked you something/),
        expect.stringMatching(/^QA01 .* stalled/),
      ]),
    );
  expect((await team.status()).inbox).toContainEqual(
    expect.objectContaining({ kind: 'notice', role: 'PM01', ticket: plan.id, blocking: true }),
  );
  expect([verbs(team.role('PM01')), team.role('QA01').values('key')]).toEqual([['Read'], []]);
  await expect.poll(screen.raw).toMatch(/\x1b\]9;agentteam shop: DEV01 has not answered 001[^\x07]*\x07/);

  team.answer(first);
  await expect.poll(async () => (await notices(team)).join()).not.toContain('answered 001');
});

test('a role at its limit keeps its tickets and goes on by itself, or moves to its fallback for good', async () => {
  const team = await startTeam({
    roles: { PM01: {}, DEV01: { fallback: 'absent' }, DEV02: { fallback: 'spare', args: ['--own-flag'] } },
    config: {
      agents: { spare: SCRIPTED_AGENT, absent: { command: ['no-such-agent'] } },
      limits: { limit_retry: '3s' },
    },
  });
  const [kept, moved] = ['DEV01', 'DEV02'].map((role) => team.drop('PM01', role, 'Throttle logins'));
  await Promise.all([kept, moved].map(team.waitForReceipt));
  for (const role of ['DEV01', 'DEV02']) await team.role(role).order({ set: { notice: 'usage limit' } });

  const next = team.drop('ADMIN', 'DEV01', 'Log lockouts');
  await team.waitForReason(next, 'limited');
  expect(await team.role('DEV01').waitForPrompt('Go on')).toContain(kept.file);
  await team.waitForReason(next, 'busy');
  expect(team.journal()).toContainEqual(expect.objectContaining({ text: expect.stringMatching(/^DEV01 .* limit/) }));
  await expect
    .poll(async () => (await notices(team)).sort())
    .toEqual([
      expect.stringMatching(/^DEV01 cannot move to its fallback, absent.*not found/),
      expect.stringMatching(/^DEV02 .* goes on with spare/),
    ]);

  const [, note] = /(TASK\S+SYSTEM-to-DEV02)/.exec(await team.role('DEV02').waitForPrompt('SYSTEM-to-DEV02'));
  expect((await team.command('show', { ticket: note })).body).toMatch(/usage limit.*## Handover.*002-PM01-to-DEV02/s);
  expect(await team.role('DEV02').waitForPrompt('Resuming')).toContain(moved.file);
  await team.killHost();
  expect((await team.json('up')).roles[2].agent).toBe('spare');
  await team.waitForState('DEV02', 'idle');
  await team.command('switch', { role: 'DEV02' });
  await expect.poll(() => team.role('DEV02').values('args')).toEqual([['--own-flag'], [], [], ['--own-flag']]);
});
