import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { connect, connectHost } from '../../src/api/client.ts';
import * as contract from '../../src/api/contract.ts';
import { input, watch } from '../../src/api/panes.ts';
import { describeLine } from '../../src/journal/describe.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { AGENTTEAM } from '../support/sandbox.ts';
import { makeTeam } from '../support/team.ts';
import { seeded } from './random.mjs';
import { tally } from './tally.ts';

const ROLES = ['DEV01', 'DEV02', 'DEV03', 'DEV04', 'QA01', 'QA02', 'QA03', 'OPS01'];
const OPEN_AT_ONCE = 40;
const MOST_UNREAD = 20;
const TICKETS_PER_KILL = 15;
/** The host's end takes the server with it. Any of them may come first. */
const VICTIMS = ['server', 'host', 'server'];
/** With nothing answered for this long, whatever is still open counts as lost. */
const STUCK_MS = 60_000;

/** Sends tasks to awkward agents while a person types and the host and the server are killed, and counts what went wrong. */
export async function storm({ tickets, seed, command = AGENTTEAM, enough = null }) {
  const awkward = { ...SCRIPTED_AGENT, command: [process.execPath, new URL('agent.mjs', import.meta.url).pathname] };
  const team = makeTeam({
    roles: ROLES,
    // A reminder would make up for a prompt that was lost.
    config: { agent: 'awkward', agents: { awkward }, limits: { nudge_after: '10h' } },
    env: { FAULT_SEED: seed },
  });
  const run = (verb: string) =>
    execa(command[0], [command[1], verb], { cwd: team.root, env: team.env, extendEnv: false });
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const tasks = [];
  const killAt = Array.from({ length: Math.ceil(tickets / TICKETS_PER_KILL) }, () => random() * tickets * 0.8);
  const count = () => tally(tasks, Object.fromEntries(ROLES.map((id) => [id, team.role(id).events()])), files());
  const files = () => readdirSync(join(team.root, 'ai_team/tasks'));

  await run('up');
  await team.status();
  const person = startPerson(team, seeded(`${seed}:person`));
  onTestFinished(person.stop);
  let kills = 0;
  const killed = { server: 0, host: 0 };
  const firstVictim = Math.floor(random() * VICTIMS.length);
  let progress = { answered: 0, at: Date.now() };
  while (Date.now() - progress.at < STUCK_MS) {
    const answered = files().length - tasks.length;
    if (answered > progress.answered) progress = { answered, at: Date.now() };
    const killing = kills < killAt.filter((point) => point <= answered).length;
    // The last few tickets are with one or two roles, where each further draft would only drag out the run.
    person.busy = answered < tickets - ROLES.length * 2;
    if (person.failure) throw person.failure;
    const victim = killing && VICTIMS[(firstVictim + kills) % VICTIMS.length];
    if (victim) {
      person.outages.begun++;
      killed[victim]++;
      await (victim === 'host' ? team.killHost() : team.killServer());
    }
    while (tasks.length < Math.min(tickets, answered + OPEN_AT_ONCE)) {
      const to = random() < 0.15 ? pick(['DEV', 'QA']) : pick(ROLES);
      const from = random() < 0.2 ? pick(ROLES.filter((id) => !id.startsWith(to))) : 'ADMIN';
      tasks.push(team.drop(from, to, `Task ${tasks.length + 1}`));
    }
    // A server comes back by itself, and a question waits for that.
    if (victim) await (victim === 'host' ? run('up') : team.status());
    if (victim) person.outages.ended = ++kills;
    if (enough?.(count().harm)) break;
    if (answered >= tickets && kills === killAt.length && count().harm.lost.length === 0) break;
    await sleep(100);
  }
  await person.stop();
  const waiting = (await team.json('tickets'))
    .filter((ticket) => ticket.waiting)
    .map(({ id, waiting }) => `${id}: ${waiting.detail}`);
  await run('down');
  const { harm, faults } = count();
  const wronged = [...harm.lost, ...harm.doubled, ...harm.misrouted].slice(0, 5);
  const evidence = team.journal().filter(({ tickets }) => tickets?.some(({ id }) => wronged.includes(id)));
  return {
    harm,
    faults: { ...faults, serverKills: killed.server, hostKills: killed.host, drafts: person.drafts },
    waiting,
    evidence: evidence.map(describeLine),
  };
}

/** Someone who closes dialogs, restarts what has stopped, reads replies, and leaves half-typed text lying in panes. */
function startPerson(team, random) {
  let stopped = false;
  let client = null;
  let host = null;
  const press = (pane: string, keys: string) =>
    host.rpc.sendNotification(input, { pane, bytes: Buffer.from(keys).toString('latin1') });
  const drafts = new Map<string, number>();
  const person = {
    drafts: 0,
    busy: true,
    outages: { begun: 0, ended: 0 },
    failure: null,
    stop() {
      stopped = true;
      return living;
    },
  };

  async function glance() {
    if (!client) {
      client = await connect(team.root);
      host = await connectHost(team.root);
      await host.rpc.sendRequest(watch);
    }
    const { roles, inbox } = await client.rpc.sendRequest(contract.status);
    if (inbox.length >= MOST_UNREAD) await team.command('mark-read', { all: true });
    for (const { id, state } of roles) {
      if (state === 'exited') await team.command('restart', { role: id });
      else if (state === 'asking') await press(id, '¶');
      else if (state === 'idle' && Date.now() > drafts.get(id)) {
        drafts.delete(id);
        await press(id, random() < 0.5 ? '§†\r' : '\x15');
      } else if (
        !drafts.has(id) &&
        state === 'idle' &&
        (await team.command('capture', { role: id })).text.includes('§')
      ) {
        // What ended that draft met a dialog or a turn.
        drafts.set(id, 0);
      } else if (!drafts.has(id) && person.busy && (random() < 0.012 || person.drafts === 0)) {
        drafts.set(id, Date.now() + random() * 4000);
        person.drafts++;
        await press(id, '§§§');
      }
    }
  }
  const living = (async () => {
    let ended = 0;
    while (!stopped) {
      await sleep(250);
      // The connection is as old as the first glance that used it.
      if (!client) ended = person.outages.ended;
      await glance().catch((error) => {
        // Either may be killed at any point of this. Any other error would pass for a team that is stuck.
        if (person.outages.begun === ended) person.failure = error;
        client?.close();
        host?.close();
        client = null;
      });
    }
    client?.close();
    host?.close();
  })();
  return person;
}
