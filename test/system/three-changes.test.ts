import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { seeded } from '../faults/random.mjs';
import { makeBuilders } from '../features/changes/team.ts';
import { editsFor, FILES, threeChanges } from '../features/changes/three-changes.ts';
import { withGitHub } from '../support/github.ts';
import { ticketBoard } from '../support/play.ts';

const SEED = process.env.SEED ?? '1';

/** Does something again and again in the background, until it is stopped. A failure shows when it is. */
function repeat(action: () => unknown) {
  let stopped = false;
  const loop = (async () => {
    for (; !stopped; await sleep(25)) await action();
  })();
  loop.catch(() => {});
  const stop = () => {
    stopped = true;
    return loop;
  };
  onTestFinished(stop);
  return stop;
}

async function start() {
  const team = makeBuilders({
    roles: { DEV: { pool: 3, check: 'grep -qx committed notes.txt' } },
    config: { isolation: 'worktree' },
    files: FILES,
  });
  const github = await withGitHub(team);
  const files = ticketBoard(team);
  const builders = new Set<string>();
  let lines = 0;
  repeat(() => {
    if (lines === team.journal().length) return;
    lines = team.journal().length;
    const tasks = files.inHand();
    for (const { holder } of tasks) builders.add(holder);
    for (const task of builders.size === 3 ? tasks : []) {
      team.edit(task.holder, editsFor(task.ticket.body));
      files.reply(task);
    }
  });
  return { team, github };
}

test('three changes are built at once beside uncommitted work: one merged, one published, one cancelled', async () => {
  const { team, github } = await start();
  await threeChanges(team, github);
});

test(`the same, with the server killed at random points (SEED=${SEED})`, { timeout: 400_000 }, async () => {
  const { team, github } = await start();
  const random = seeded(SEED);
  let [kills, killed] = [0, 0];
  let stop = async () => {};
  await threeChanges(team, github, async () => {
    // Counted in journal lines, so that the work gets on between kills however slow the machine is.
    const nextKill = () => team.journal().length + 4 + random() * 16;
    let due = nextKill();
    stop = repeat(async () => {
      if (team.journal().length < due || team.serverPid() === killed) return;
      await sleep(random() * 100);
      killed = team.serverPid();
      await team.killServer();
      kills++;
      due = nextKill();
    });
  });
  await stop();
  expect(kills).toBeGreaterThan(3);
  const prompts = ['DEV01', 'DEV02', 'DEV03'].flatMap((id) => team.role(id).prompts);
  expect(prompts.filter((text) => /^Read .*-to-DEV\.md/.test(text))).toHaveLength(4);
});
