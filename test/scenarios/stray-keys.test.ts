import { expect, onTestFinished, test } from 'vitest';
import { startTeam } from '../support/team.ts';

test('keys typed while an approval opens reach no agent and decide nothing', async () => {
  const team = await startTeam({ roles: { PM01: {}, OPS01: { approve: true } } });
  const deploy = team.drop('ADMIN', 'OPS01', 'Deploy');
  const screen = await team.attach();
  await screen.waitFor('1 needs you');
  // A server that is slow to answer.
  const server = team.serverPid();
  process.kill(server, 'SIGSTOP');
  onTestFinished(() => void process.kill(server, 'SIGCONT'));

  screen.press('C-b', 'a');
  screen.type('yes, and any\r');
  await screen.waitFor('Keys are ignored until it is here');
  screen.type('nay');
  process.kill(server, 'SIGCONT');
  await screen.waitFor('Approve 001 Deploy');

  screen.press('Escape');
  await screen.waitForGone('Approve 001 Deploy');
  expect((await team.status()).approvals).toMatchObject([{ ticket: deploy.id }]);
  expect(team.role('PM01').prompts).toEqual([]);
  expect(screen.lines()[2]).toMatch(/^> +│/);
});

test("keys typed before an agent's dialog was shown do not answer it", async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  await team.role('DEV01').order({ set: { mode: 'dialog' } });
  const screen = await team.attach();
  await screen.waitFor('1 needs you');
  screen.type('\x02ay\r');
  await screen.waitFor(/2 DEV01 .*━/);
  // The first of these to come after a pause is the person's answer.
  const answer = () => {
    screen.type('2');
    return team.role('DEV01').values('dialogKey')[0];
  };
  await expect.poll(answer, { interval: 500, timeout: 20_000 }).toBe('2');
});
