import { expect, test } from 'vitest';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
import { startTeam } from '../support/team.ts';

test('a crash loop stops, and shows the last output', async () => {
  const agents = { broken: { command: ['sh', '-c', 'echo no licence found; exit 3'] } };
  const team = await startTeam({ roles: { PM01: { agent: 'broken' } }, config: { agents } });
  await team.waitForState('PM01', 'exited');

  expect(team.journal().filter(({ type }) => type === 'launched')).toHaveLength(5);
  expect((await team.status()).attention[0].text).toMatch(/exit code 3, 5 times in a row.*no licence found/);
  expect((await team.command('capture', { role: 'PM01' })).text).toMatch(/^no licence found/);
});

/** An agent with a saved conversation, which exits at once while the file `refuses` holds one of its arguments. */
async function refusing(argument: string) {
  const script = 'for word; do grep -qxF -e "$word" refuses && exit 1; done; exec "$@"';
  const command = ['sh', '-c', script, 'sh', ...SCRIPTED_AGENT.command];
  const agents = { picky: { extends: 'claude', ...SCRIPTED_AGENT, command } };
  const team = await startTeam({ roles: { PM01: { agent: 'picky' } }, config: { agents } });
  await team.waitForState('PM01', 'idle');
  const launch = () => team.journal().findLast(({ type }) => type === 'launched');
  const { conversation } = launch();
  const transcript = `${JSON.stringify({ type: 'user', sessionId: conversation })}\n`;
  writeFiles(team.home, { [`.claude/projects/shop/${conversation}.jsonl`]: transcript });
  writeFiles(team.root, { refuses: argument });
  await team.command('restart', { role: 'PM01' });
  const needs = async () => (await team.status()).attention.map(({ text }) => text).join();
  return { team, conversation, launch, needs };
}

test('an agent that will not start in its old conversation gets a new one', async () => {
  const { conversation, launch, needs } = await refusing('--resume');
  await expect.poll(needs).toContain('so it gets a new one');
  expect(launch().conversation).not.toBe(conversation);
});

test('an agent that will not start at all keeps its conversation for when it is mended', async () => {
  const { team, conversation, launch, needs } = await refusing('--settings');
  await team.waitForState('PM01', 'exited');
  writeFiles(team.root, { refuses: '' });
  await team.command('restart', { role: 'PM01' });
  await team.waitForState('PM01', 'idle');
  expect(launch()).toMatchObject({ conversation, resumed: true });
  expect(await needs()).toBe('');
});
