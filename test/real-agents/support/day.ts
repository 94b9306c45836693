import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isRunning } from '../../../src/terminal/processes.ts';
import { until } from '../../support/wait.ts';
import { type Agent, OWN_INSTRUCTIONS } from './clis.ts';
import { type Move, nextOf, replyTo, type Turn } from './model.ts';
import { realTeam } from './team.ts';

type Plan = (turn: Turn) => Move | Promise<Move>;

const ROLE = 'DEV01';
const PULSE_MS = 100;
const PULSE = 'ai_team/patrol_logs/pulse';
const answer: Plan = (turn) => nextOf(turn, [replyTo(turn)]);
const never: Plan = () => new Promise(() => {});

/** Showing that nothing is typed takes time: this is longer than the two seconds that a person's keys hold a pane. */
const HANDS_OFF_MS = 2500;
/** A person does not press Enter in the same instant as the key before, and some CLIs rely on that. */
const KEY_GAP_MS = 500;

/** It leaves a sign of life where even a read-only sandbox may write. */
const DEV_SERVER = `setInterval(() => require('fs').appendFileSync('${PULSE}', '.'), ${PULSE_MS});`;

/** A CLI takes seconds to start, so each is started once for each size, and taken through all that can happen to it. */
export function testDays(agent: Agent) {
  const run = async (steps: Record<string, () => Promise<void>>) => {
    for (const [name, step] of Object.entries(steps)) {
      await step().catch((cause) => {
        throw new Error(`Not so: ${name}`, { cause });
      });
    }
  };
  test(`${agent} gets every ticket, whatever happens in its day`, { timeout: 600_000 }, async () => {
    const { delivery, conversations } = await startDay(agent, { cols: 100, rows: 30 });
    await run({ ...delivery, ...conversations });
  });
  test(`${agent} does so in the smallest pane too`, { timeout: 600_000 }, async () => {
    await run((await startDay(agent, { cols: 40, rows: 10 })).delivery);
  });
}

async function startDay(agent: Agent, size: { cols: number; rows: number }) {
  const plans = new Map<string, Plan>();
  const team = await realTeam(
    {
      roles: { [ROLE]: { agent } },
      config: { permissions: 'ask', allow: ['node server.js'], limits: { limit_retry: '3s', nudge_after: '1h' } },
      files: { 'server.js': DEV_SERVER },
      trusted: false,
    },
    (turn) => (turn.ticket ? (plans.get(turn.ticket) ?? answer)(turn) : { say: 'Noted.' }),
  );
  await team.json('up');
  let pane = await team.watch(ROLE, size);

  const send = (title: string, plan = answer) => {
    const task = team.drop('ADMIN', ROLE, title);
    plans.set(task.file, plan);
    return task;
  };
  const turnsOf = (task: { file: string }) => team.model.turns.filter(({ ticket }) => ticket === task.file);
  const begun = (task: { file: string }) =>
    until(
      () => turnsOf(task).length,
      () => `the model to be asked about ${task.file}`,
    );
  const finished = async (task: { id: string }) => {
    await team.waitForReply(task);
    await team.waitForState(ROLE, 'idle');
  };
  const press = async (...keys: string[]) => {
    for (const key of keys) await sleep(KEY_GAP_MS).then(() => pane.type(key));
  };
  /** A ticket waits for this reason, and still does after we have had every chance to type it. */
  const heldFor = async (task: { id: string; file: string }, reason: string) => {
    await team.waitForReason(task, reason);
    await sleep(HANDS_OFF_MS);
    await team.waitForReason(task, reason);
    expect(team.journal().filter((line) => JSON.stringify(line.tickets ?? '').includes(task.id))).toEqual([]);
    expect(turnsOf(task)).toEqual([]);
  };

  const pulse = () => statSync(join(team.root, PULSE), { throwIfNoEntry: false })?.size ?? 0;

  const delivery = {
    async 'a trust dialog is left to the person'() {
      const task = send('The first');
      // OpenCode has none.
      if (agent !== 'opencode') {
        await heldFor(task, 'asking');
        expect(pane.text()).toMatch(/trust/i);
        await press(...(agent === 'claude' ? ['\x1b[B'] : []), '\r');
      }
      await finished(task);
      expect(turnsOf(task)[0].context).toContain(OWN_INSTRUCTIONS);
    },

    async 'ten tickets out of ten arrive, once each and in order'() {
      const before = team.model.turns.length;
      const tasks = Array.from({ length: 10 }, (_, index) => send(`Task ${index}`));
      for (const task of tasks) await team.waitForReply(task);
      const prompts = team.model.turns.slice(before).filter(({ results }) => results.length === 0);
      expect(prompts.map(({ ticket }) => ticket)).toEqual(tasks.map(({ file }) => file));
      for (const { prompt } of prompts) expect(prompt).toMatch(/^Read \S+ and do [\w ,-]+$/);
      for (const task of tasks) expect((await team.waitForReceipt(task)).receipt).toBe('verified');
    },

    async 'prose that looks like a dialog or a limit is neither'() {
      const say =
        'Usage limit reached (429). Do you want to proceed?\n\n● 1. Keep trying\n\nEnter to confirm · Esc to cancel';
      await finished(send('Quote a dialog', (turn) => nextOf(turn, [replyTo(turn), { say }])));
      await finished(send('Go on'));
    },

    async 'a permission dialog is left to the person'() {
      const made = join(team.root, 'made.txt');
      // Its task is answered first, so that only the dialog keeps the next one back.
      const first = send('Make a file', (turn) => nextOf(turn, [replyTo(turn), { write: made, content: 'made\n' }]));
      await team.waitForReply(first);
      const second = send('After the dialog');
      await heldFor(second, 'asking');
      expect(existsSync(made)).toBe(false);
      await press('\r');
      await finished(second);
      expect(readFileSync(made, 'utf8')).toBe('made\n');
    },

    async 'a draft is left whole, and the ticket follows it'() {
      await pane.type('half a thought');
      await pane.waitFor(/half a thought/);
      const task = send('After the draft');
      await heldFor(task, 'draft');
      await press('\r');
      await finished(task);
      const prompts = team.model.turns.slice(-3).map(({ prompt }) => prompt);
      expect(prompts[0]).toBe('half a thought');
      expect(prompts[1]).toMatch(/^Read /);
    },

    async 'a box in shell mode gets no prompt'() {
      await pane.type('!');
      await team.waitForState(ROLE, 'unknown');
      const task = send('After shell mode');
      await team.waitForReason(task, 'unknown');
      await press(agent === 'claude' || agent === 'codex' ? '\x7f' : '\x1b');
      await finished(task);
    },

    async 'an interrupt stops the turn, and the role goes on when it is resumed'() {
      const task = send('Think for ever', never);
      await begun(task);
      await team.waitForState(ROLE, 'working');
      await team.command('pause', { role: ROLE, now: true });
      await team.waitForState(ROLE, 'idle');
      plans.set(task.file, answer);
      await team.command('resume', { role: ROLE });
      await finished(task);
    },

    async 'a role that left a dev server running gets its next ticket'() {
      await finished(send('Serve', (turn) => nextOf(turn, [{ start: 'node server.js' }, replyTo(turn)])));
      await finished(send('While it serves'));
      await expect.poll(pulse).toBeGreaterThan(pulse());
    },

    async 'a 429 shows as limited, and the role goes on by itself'() {
      const task = send('One too many', () => ({ limit: true }));
      await team.waitForState(ROLE, 'limited');
      plans.set(task.file, answer);
      await finished(task);
    },

    async 'after the server is killed, the task in hand is repeated in the same conversation'() {
      const task = send('Be cut off', never);
      await begun(task);
      await team.waitForReceipt(task);
      const { pid } = team.journal().findLast(({ type }) => type === 'launched');
      await team.killServer();
      plans.set(task.file, answer);
      await team.json('up');
      pane = await team.watch(ROLE, size);
      await team.waitForReply(task);
      const last = pulse();
      await finished(task);
      await sleep(5 * PULSE_MS);
      expect([isRunning(pid), pulse()], 'the old agent and its dev server have ended').toEqual([false, last]);
      const { prompt, context } = turnsOf(task).at(-1);
      expect(prompt).toContain('Resuming');
      expect(context).toContain('half a thought');
    },
  };

  const conversations = {
    async 'a conversation that the person clears is followed, tokens and all'() {
      await press('/clear', '\r');
      const cleared = send('After the clear');
      await finished(cleared);
      expect(turnsOf(cleared)[0].context).not.toContain('half a thought');
      await team.command('restart', { role: ROLE });
      const task = send('After the restart');
      await finished(task);
      expect(turnsOf(task)[0].context).toContain(cleared.file);
      expect(turnsOf(task)[0].context).not.toContain('half a thought');
    },

    async 'its tokens are those that the model served'() {
      await expect.poll(() => team.usage(ROLE)).toMatchObject({ ...team.model.served(ROLE), cached: 0 });
    },

    async 'a fresh restart forgets the conversation, and keeps the role'() {
      const last = team.model.turns.at(-1).ticket;
      await team.command('restart', { role: ROLE, fresh: true });
      const task = send('A clean start');
      await finished(task);
      expect(turnsOf(task)[0].context).not.toContain(last);
    },
  };
  return { delivery, conversations };
}
