import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unexplained } from './judge.ts';
import type { Person } from './person.ts';
import { count, dice, type World } from './world.ts';

/** What the person asks of the team in one seed. */
export interface Day {
  begin(): Promise<unknown>;
  /** One command at a random moment. */
  meddle(): Promise<unknown>;
  /** While the team is down. */
  giveUp(): Promise<unknown>;
  /** Called when nothing has happened for a moment. Returns what is still to end, and nothing once the day is over. */
  goOn(): Promise<string[]>;
}

const MOST_RUNS = 4;

/** A backlog, which the person runs again when it stops short. */
export function backlogDay(world: World, person: Person): Day {
  const { pick } = dice(`${world.seed}:day`);
  const args = ['run', '--max-attempts', pick(['1', '1', '2']), ...(world.jobs ? ['--jobs', `${world.jobs}`] : [])];
  let runs = 0;
  let result = null;
  const begin = async () => {
    runs++;
    result = null;
    void world.cli(...args, '--json').then((ended) => {
      result = ended;
    });
  };
  const cancel = async () => {
    const { items = [] } = (await world.json('backlog')) ?? {};
    const ticket = items.find(({ state }) => ['running', 'interrupted'].includes(state))?.ticket;
    if (ticket) await world.cli('cancel', ticket);
  };
  const tell = () => world.cli('tell', 'DEV01', 'Also do this');
  return {
    begin,
    meddle: () => pick([tell, tell, tell, cancel, () => world.cli('run', '--stop')])(),
    giveUp: () => world.cli('up').then(cancel),
    async goOn() {
      if (!result) return ['stalled: the run does not end'];
      const ending = result.stdout.startsWith('{') ? JSON.parse(result.stdout).run?.ending : null;
      world.note(`the run has ended: ${JSON.stringify(ending)}`);
      count(world, `run ${ending?.cause ?? 'refused'}`);
      if (!ending && !result.stderr.trim()) world.harm.push('stalled: the run ended with no reason');
      if (['finished', 'failures'].includes(ending?.cause) || runs === MOST_RUNS) return [];
      await person.finish();
      if (/clean checkout|commit or stash/i.test(`${result.stderr} ${ending?.text}`)) person.commitAll();
      await begin();
      return ['stalled: the run does not end'];
    },
  };
}

/** Single tasks, of which some need approval, and some are merged or undone. */
export function tasksDay(world: World, person: Person): Day {
  const { pick, chance } = dice(`${world.seed}:day`);
  const { record, harm } = world;
  const wishes = ['DEV01', 'OPS01', 'DEV01', pick(['DEV01', 'OPS01'])];
  const handled = new Set<string>();
  const send = async () => {
    const role = wishes.shift();
    const title = `Work-${wishes.length}`;
    const { id } = (role && (await world.json('send', role, title))) || {};
    if (!id) return;
    if (record.sent.some((sent) => sent.id.split('-')[2] === id.split('-')[2]))
      harm.push(`reused: the number of ${id}`);
    record.sent.push({ id, title });
  };
  const approve = async () => {
    for (const { id, summary } of (await world.json('status'))?.approvals ?? []) {
      const work = /Work-\w+/.exec(summary)?.[0];
      if (work === 'Work-production') continue;
      record.approved.add(work);
      await world.cli('approve', id);
    }
  };
  /** Does something about one task that is done. Returns whether there was one. */
  const followUp = async () => {
    const tickets = (await world.json('tickets')) ?? [];
    const done = tickets.find(
      ({ id, state }) => state === 'done' && !handled.has(id) && record.sent.some((it) => it.id === id),
    );
    if (!done) return false;
    handled.add(done.id);
    const sent = record.sent.find(({ id }) => id === done.id);
    const file = join(world.team.root, done.file);
    if (done.to === 'OPS01' && chance(0.6) && existsSync(file)) {
      count(world, 'person rewrites an approved task');
      writeFileSync(file, '# Work-production\n\n**Status:** OPEN\n');
      return true;
    }
    sent.finished = true;
    if (done.to === 'OPS01') return true;
    if (world.isolation === 'worktree') void world.inBackground('merge', done.id);
    else if (chance(0.6)) {
      record.undone = true;
      await world.cli('undo', done.id);
    }
    return true;
  };
  const cancel = async () => {
    const sent = record.sent.findLast(({ answered }) => !answered);
    if (sent && (await world.cli('cancel', sent.id)).exitCode === 0) sent.cancelled = true;
  };
  return {
    begin: () => world.cli('up').then(send).then(send),
    meddle: () => pick([send, approve, followUp, cancel, () => world.cli('tell', 'DEV01', 'Also do this')])(),
    giveUp: () => world.cli('up').then(cancel),
    async goOn() {
      await person.finish();
      await world.cli('up');
      await approve();
      const more = wishes.length > 0;
      if (more) await send();
      if ((await followUp()) || more || world.running.size > 0) return ['stalled: a command does not end'];
      return (await unexplained(world)) ?? ['stalled: the team does not answer'];
    },
  };
}

/** Changes side by side, which the person revises, cancels, and merges as they become ready. */
export function changesDay(world: World, person: Person): Day {
  const { pick, chance } = dice(`${world.seed}:day`);
  const { record } = world;
  const wishes = ['Work-one', 'Work-two', 'Work-three'];
  const merges = new Map<string, number>();
  const ask = async () => {
    const title = wishes.shift();
    const after = record.sent.length > 0 && chance(0.2) ? ['--after', record.sent.at(-1).id] : [];
    const { id } = (title && (await world.json('do', title, ...after))) || {};
    if (id) record.sent.push({ id, title });
  };
  const unmerged = () => record.sent.filter(({ id, cancelled }) => !cancelled && !merges.has(id));
  const cancel = async () => {
    const sent = pick(unmerged());
    if (sent && (await world.cli('cancel', sent.id)).exitCode === 0) sent.cancelled = true;
  };
  const revise = async () => {
    const sent = pick(unmerged());
    if (sent) await world.cli('revise', sent.id, `More of ${sent.title}`);
  };
  /** Starts to merge all that are ready, at once. */
  const merge = async () => {
    const changes = (await world.json('changes')) ?? [];
    for (const { id } of changes.filter(({ id, state }) => state === 'ready' && (merges.get(id) ?? 0) < 2)) {
      merges.set(id, (merges.get(id) ?? 0) + 1);
      count(world, 'person merges');
      void world.inBackground('merge', id, ...(chance(0.4) ? ['--squash'] : []));
    }
    return changes;
  };
  return {
    begin: () => ask().then(ask),
    meddle: () => pick([ask, merge, revise, cancel])(),
    giveUp: () => world.cli('up').then(cancel),
    async goOn() {
      await person.finish();
      await world.cli('up');
      if (wishes.length > 0) return ask().then(() => ['stalled: a command does not end']);
      if (world.running.size > 0) return ['stalled: a merge does not end'];
      const changes = await merge();
      const moving = changes.filter(({ state }) => ['queued', 'working'].includes(state));
      const reasons = await unexplained(world);
      if (world.running.size > 0 || !reasons) return ['stalled: a command does not end'];
      // A change that is at work on paper may still have a reason on its tickets.
      return reasons.length > 0 ? [...reasons, ...moving.map(({ id, state }) => `stalled: ${id} is ${state}`)] : [];
    },
  };
}
