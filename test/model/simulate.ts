import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning } from '../../src/terminal/processes.ts';
import { backlogDay, changesDay, tasksDay } from './days.ts';
import { auditFiles, auditHistory } from './judge.ts';
import { Person } from './person.ts';
import { SloppyRole } from './sloppy-role.ts';
import { count, dice, type World } from './world.ts';

const DAYS = { backlog: backlogDay, tasks: tasksDay, changes: changesDay };
/** How many times in a seed the person or a kill gets in the way. */
const DISTURBANCES = 9;
const QUIET_MS = 700;
/** With no move by a role, a check or a hook for this long, whatever is left has stalled. */
const STALLED_MS = 90_000;

/** Plays one seed to its end, and leaves what went wrong in `world.harm`. */
export async function simulate(world: World): Promise<void> {
  const { chance, pick, below } = dice(`${world.seed}:fate`);
  const person = new Person(world);
  const roles = world.roles.map((id) => new SloppyRole(world, id));
  const day = DAYS[world.work](world, person);
  const openGates = () => {
    for (const gate of world.gates()) rmSync(gate, { force: true });
  };
  /** A command may wait for the server, and the server for a gate. */
  const withOpenGates = async <Result>(work: () => Promise<Result>) => {
    const timer = setInterval(openGates, 1500);
    return work().finally(() => clearInterval(timer));
  };

  const kill = async (victim: 'server' | 'host') => {
    // The first release has one process for both, which is the agents' parent.
    const server = (await world.json('status'))?.pid;
    const pid = victim === 'host' ? (world.team.hostPid() ?? server) : server;
    if (!pid || !isRunning(pid)) return;
    process.kill(pid, 'SIGKILL');
    world.note(`the ${victim} is killed`);
    count(world, `kills of the ${victim}`);
  };
  const takeDown = async () => {
    if ((await world.cli('down')).exitCode !== 0) return;
    count(world, 'person takes the team down');
    // A run that was only starting brings the team up again.
    const alone = () => !world.team.hostPid();
    await person.finish(alone());
    person.edit(alone());
    await person.act(alone());
    if (chance(0.5)) await day.giveUp();
  };

  let left = DISTURBANCES;
  const disturb = async (moment: string) => {
    if (left === 0 || !chance(moment === 'role' ? 0.3 : 0.6)) return;
    left--;
    // The server's own steps follow each of these moments, and should be hit too.
    if (moment === 'role') await sleep(below(4) ** 2 * 40);
    const alone = moment === 'hook' && world.work === 'backlog';
    const acts = [
      ...Array(7).fill(() => person.act(alone)),
      ...Array(2).fill(day.meddle),
      () => kill('server'),
      () => kill('host'),
      takeDown,
    ];
    await withOpenGates(pick(acts));
  };

  await day.begin();
  let [movedAt, askedAt] = [Date.now(), 0];
  for (;;) {
    const moments: string[] = [];
    for (const role of roles) if (await role.step()) moments.push('role');
    for (const moment of moments) await disturb(moment);
    for (const gate of world.gates()) {
      const moment = basename(gate).split('.')[0];
      moments.push(moment);
      world.note(`a ${moment} runs`);
      await disturb(moment);
      rmSync(gate, { force: true });
    }
    if (moments.length > 0) movedAt = Date.now();
    else if (Date.now() - Math.max(movedAt, askedAt) > QUIET_MS) {
      if (Date.now() - movedAt > 3 * QUIET_MS) await person.finish();
      const open = await withOpenGates(day.goOn);
      askedAt = Date.now();
      if (open.length === 0) break;
      if (askedAt - movedAt < STALLED_MS) continue;
      world.harm.push(...open);
      break;
    } else await sleep(30);
  }
  await person.finish();
  await withOpenGates(() => Promise.all([...world.running, world.cli('down')]));
  openGates();
  await auditFiles(world);
  auditHistory(world);
}
