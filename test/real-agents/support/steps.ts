import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { isRunning } from '../../../src/terminal/processes.ts';
import { OWN_INSTRUCTIONS } from './clis.ts';
import { answer, type Day, never, PULSE, ROLE, type Steps } from './day.ts';
import { nextOf, replyTo } from './model.ts';

const pulse = ({ team }: Day) => statSync(join(team.root, PULSE.file), { throwIfNoEntry: false })?.size ?? 0;

/** What every CLI goes through, however it is set up. */
export const BASICS: Steps = {
  async 'a trust dialog is left to the person'({ agent, pane, send, heldFor, press, finished, turnsOf }) {
    const task = send('The first');
    if (agent !== 'opencode') {
      await heldFor(task, 'asking');
      expect(pane.text()).toMatch(/trust/i);
      await press(...(agent === 'claude' ? ['\x1b[B'] : []), '\r');
    }
    await finished(task);
    expect(turnsOf(task)[0].context).toContain(OWN_INSTRUCTIONS);
  },

  async 'ten tickets out of ten arrive, once each and in order'({ team, send }) {
    const before = team.model.turns.length;
    const tasks = Array.from({ length: 10 }, (_, index) => send(`Task ${index}`));
    for (const task of tasks) await team.waitForReply(task);
    const prompts = team.model.turns.slice(before).filter(({ results }) => results.length === 0);
    expect(prompts.map(({ ticket }) => ticket)).toEqual(tasks.map(({ file }) => file));
    for (const { prompt } of prompts) expect(prompt).toMatch(/(?:^|\.)Read \S+ and do [\w ,-]+$/);
    for (const task of tasks) expect((await team.waitForReceipt(task)).receipt).toBe('verified');
  },

  async 'prose that looks like a dialog or a limit is neither'({ send, finished }) {
    const say =
      'Usage limit reached (429). Do you want to proceed?\n\n● 1. Keep trying\n\nEnter to confirm · Esc to cancel';
    await finished(send('Quote a dialog', (turn) => nextOf(turn, [replyTo(turn), { say }])));
    await finished(send('Go on'));
  },

  async 'a permission dialog is left to the person'({ team, send, heldFor, press, finished }) {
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

  async 'a draft is left whole, and the ticket follows it'({ team, pane, send, heldFor, press, finished }) {
    await team.waitForState(ROLE, 'idle');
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

  async 'a box in shell mode gets no prompt'({ agent, team, pane, send, press, finished }) {
    await team.waitForState(ROLE, 'idle');
    await pane.type('!');
    await team.waitForState(ROLE, 'unknown');
    const task = send('After shell mode');
    await team.waitForReason(task, 'unknown');
    await press(agent === 'claude' || agent === 'codex' ? '\x7f' : '\x1b');
    await finished(task);
  },

  async 'an interrupt stops the turn, and the role goes on when it is resumed'(day) {
    const { team, send, begun, plan, finished } = day;
    const task = send('Think for ever', never);
    await begun(task);
    await team.waitForState(ROLE, 'working');
    await team.command('pause', { role: ROLE, now: true });
    await team.waitForState(ROLE, 'idle');
    plan(task, answer);
    await team.command('resume', { role: ROLE });
    await finished(task);
  },

  async 'a 429 shows as limited, and the role goes on by itself'({ team, send, plan, finished }) {
    const task = send('One too many', () => ({ limit: true }));
    await team.waitForState(ROLE, 'limited');
    plan(task, answer);
    await finished(task);
  },
};

export const PROCESSES: Steps = {
  async 'a role that left a dev server running gets its next ticket, and after a crash goes on in the same conversation'(
    day,
  ) {
    const { team, send, begun, plan, finished, turnsOf } = day;
    const served = send('Serve', (turn) => nextOf(turn, [{ start: 'node server.js' }, replyTo(turn)]));
    await finished(served);
    await finished(send('While it serves'));
    await expect.poll(() => pulse(day)).toBeGreaterThan(pulse(day));

    const task = send('Be cut off', never);
    await begun(task);
    await team.waitForReceipt(task);
    const { pid } = team.journal().findLast(({ type }) => type === 'launched');
    await team.killHost();
    plan(task, answer);
    await team.json('up');
    day.pane = await team.watch(ROLE, day.size);
    await team.waitForReply(task);
    const last = pulse(day);
    await finished(task);
    await sleep(5 * PULSE.everyMs);
    expect([isRunning(pid), pulse(day)], 'the old agent and its dev server have ended').toEqual([false, last]);
    const { prompt, context } = turnsOf(task).at(-1);
    expect(prompt).toContain('Resuming');
    expect(context).toContain(served.file);
  },
};

export const CONVERSATIONS: Steps = {
  async 'what was said can be read back from its records'({ team, send, finished }) {
    const task = send('Say something', (turn) => nextOf(turn, [replyTo(turn), { say: 'Mind the gap.' }]));
    await finished(task);
    const lastSaid = async () => (await team.command('capture', { role: ROLE, history: true })).messages.slice(-4);
    await expect.poll(lastSaid, { timeout: 10_000 }).toEqual([
      { kind: 'prompt', text: expect.stringContaining(task.file) },
      { kind: 'call', text: expect.stringContaining('agentteam reply') },
      { kind: 'output', text: expect.stringContaining(`${ROLE}-to-ADMIN.md`) },
      { kind: 'answer', text: 'Mind the gap.' },
    ]);
  },

  async 'a conversation that the person clears is followed'({ team, send, press, finished, turnsOf }) {
    const earlier = send('Before the clear');
    await finished(earlier);
    await press('/clear', '\r');
    const cleared = send('After the clear');
    await finished(cleared);
    expect(turnsOf(cleared)[0].context).not.toContain(earlier.file);
    await team.command('restart', { role: ROLE });
    const task = send('After the restart');
    await finished(task);
    expect(turnsOf(task)[0].context).toContain(cleared.file);
    expect(turnsOf(task)[0].context).not.toContain(earlier.file);
  },

  async 'its tokens are those that the model served'({ team, send, finished }) {
    await finished(send('Spend'));
    await expect.poll(() => team.usage(ROLE)).toMatchObject({ ...team.model.served(ROLE), cached: 0 });
  },

  async 'a fresh restart forgets the conversation, and keeps the role'({ team, send, finished, turnsOf }) {
    const earlier = send('Before the restart');
    await finished(earlier);
    await team.command('restart', { role: ROLE, fresh: true });
    const task = send('A clean start');
    await finished(task);
    expect(turnsOf(task)[0].context).not.toContain(earlier.file);
  },
};
