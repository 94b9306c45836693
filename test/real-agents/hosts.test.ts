import { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { initRepository } from '../git/repository.ts';
import { playingRoles } from '../git/team.ts';
import { installSsh, startOtherMachine } from '../support/other-machine.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';
import { prepareClis } from './support/clis.ts';
import { nextOf, replyTo, standInModel } from './support/model.ts';

test.each(['claude', 'codex'])('%s takes a change from do to merge on a host, through a cut link', async (agent) => {
  const check = 'grep watchword made.txt && echo ran >> ~/checks';
  const team = playingRoles(
    makeTeam({
      roles: { DEV01: { agent, host: 'big', check } },
      config: { isolation: 'worktree', permissions: 'edits', hosts: { big: { ssh: 'big' } } },
    }),
  );
  const git = initRepository(team.root);
  let wasCut = false;
  const model = await standInModel((turn) => {
    // The rest of the turn, with its reply, is done out of reach.
    if (turn.ticket && turn.results.length === 1 && !wasCut) {
      wasCut = true;
      big.cut();
    }
    return nextOf(turn, [
      { read: turn.ticket },
      { write: 'made.txt', content: `${/watchword-\w+/.exec(turn.results[0] ?? '')?.[0]}\n` },
      replyTo(turn),
    ]);
  });

  // Only the host has the CLIs, and their login.
  const home = join(team.base, 'big/home');
  mkdirSync(home, { recursive: true });
  const env = { PATH: '/opt/node:/usr/bin:/bin' };
  prepareClis({ root: team.root, home, env }, model.url, []);
  const clis = realpathSync(join(REPOSITORY, 'test/real-agents/clis/node_modules'));
  env.PATH = `${join(clis, '.bin')}:/opt/node:/usr/bin:/bin`;
  // libfaketime needs shared memory, which Codex's own sandbox hides.
  const clockAhead = agent !== 'codex';
  const big = await startOtherMachine(team.base, 'big', {
    env,
    clockAhead,
    shares: [clis],
    port: Number(new URL(model.url).port),
  });
  installSsh(team.base, team.bin);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(await team.command('capture', { role: 'DEV01' }).catch(String));
    await big.stop();
  });

  await team.json('up');
  await team.waitForState('DEV01', 'asking');
  const screen = await team.attach();
  await screen.waitFor(/trust/i);
  // Claude's first choice is to leave.
  if (agent === 'claude') {
    await expect
      .poll(
        async () => {
          if (!/❯ (?:\d\. )?Yes/.test(screen.text())) await screen.press('Down');
          return screen.text();
        },
        { interval: 1000 },
      )
      .toMatch(/❯ (?:\d\. )?Yes/);
  }
  await expect
    .poll(
      async () => {
        const [{ state }] = (await team.status()).roles;
        if (state === 'asking') await screen.press('Enter');
        return state;
      },
      { interval: 2000 },
    )
    .toBe('idle');

  const change = await team.json('do', 'Write down watchword-plum');
  await team.waitForState('DEV01', 'unreachable');
  await expect.poll(() => model.turns.at(-1).results[2]).toContain('This is kept');
  big.mend();
  await team.reaches(change, 'done');
  await expect.poll(async () => (await team.status()).usage.tokens?.output).toBeGreaterThan(0);

  writeFiles(team.root, { 'mine.txt': 'mine\n' });
  git('add', 'mine.txt');
  git('commit', '-qm', 'Mine');
  await team.json('merge', change.id);
  expect(team.read('made.txt')).toBe('watchword-plum\n');
  expect(readFileSync(join(home, 'checks'), 'utf8')).toBe('ran\nran\n');
  await team.json('down');
  await expect.poll(big.processes).toEqual([]);
});
