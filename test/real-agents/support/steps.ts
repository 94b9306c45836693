import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { isRunning } from '../../../src/terminal/processes.ts';
import { OWN_INSTRUCTIONS } from './clis.ts';
import { answer, type Day, never, PULSE, ROLE, SMALLEST, type Steps } from './day.ts';
import { nextOf, replyTo } from './model.ts';

const pulse = ({ team }: Day) => statSync(join(team.root, PULSE.file), { throwIfNoEntry: false })?.size ?? 0;

/** What every CLI goes through, however it is set up. */
export const BASICS: Steps = {
  async 'a trust dialog is left to the person'({ agent, pane, send, heldFor, press, finished, turnsOf, reads }) {
    const task = send('The first');
    if (agent !== 'opencode' && agent !== 'qwen') {
      await heldFor(task, 'asking');
      await reads('trust', 'asking');
      expect(pane.text()).toMatch(/trust|remember this folder/i);
      // Claude's first choice is to leave, and Copilot's lasts only until its next start.
      if (agent === 'claude' || agent === 'copilot') {
        await press('\x1b[B');
        await pane.waitFor(/❯ ?(?:\d\. )?Yes, /);
      }
      await press('\r');
    }
    await finished(task);
    expect(turnsOf(task)[0].context).toContain(OWN_INSTRUCTIONS);
  },

  async 'prose that looks like a dialog or a limit is neither'({ send, finished, reads }) {
    const say =
      'Usage limit reached (429). Do you want to proceed?\n\n● 1. Keep trying\n\nEnter to confirm · Esc to cancel';
    await finished(send('Quote a dialog', (turn) => nextOf(turn, [replyTo(turn), { say }])));
    await reads('rest', 'idle');
    await finished(send('Go on'));
  },

  async 'a permission dialog is left to the person'({ agent, team, send, heldFor, press, finished, reads }) {
    // Its only dialog is the one about trust.
    if (agent === 'pi') return;
    const made = join(team.root, 'made.txt');
    // Kimi is at a level where it asks only about what looks risky.
    const make = agent === 'kimi' ? { run: 'rm -rf old; echo made > made.txt' } : { write: made, content: 'made\n' };
    // Its task is answered first, so that only the dialog keeps the next one back.
    const first = send('Make a file', (turn) => nextOf(turn, [replyTo(turn), make]));
    await team.waitForReply(first);
    const second = send('After the dialog');
    await heldFor(second, 'asking');
    await reads('dialog', 'asking');
    expect(existsSync(made)).toBe(false);
    await press('\r');
    await finished(second);
    expect(readFileSync(made, 'utf8')).toBe('made\n');
  },

  async 'a draft is left whole, and the ticket follows it'({ team, pane, send, heldFor, press, finished, reads }) {
    await team.waitForState(ROLE, 'idle');
    await pane.type('half a thought');
    await reads('draft', 'idle', 'half a thought');
    const task = send('After the draft');
    await heldFor(task, 'draft');
    await press('\r');
    await finished(task);
    const prompts = team.model.turns.slice(-3).map(({ prompt }) => prompt);
    expect(prompts[0]).toBe('half a thought');
    expect(prompts[1]).toMatch(/^Read /);
  },

  async 'a box in shell mode gets no prompt'({ agent, habits, team, pane, send, press, finished, reads }) {
    await team.waitForState(ROLE, 'idle');
    await pane.type('!');
    // To Pi the mark is part of the text.
    await (agent === 'pi' ? reads('shell', 'idle', '!') : reads('shell', 'unknown'));
    const task = send('After shell mode');
    await team.waitForReason(task, agent === 'pi' ? 'draft' : 'unknown');
    await press(['gemini', 'opencode', 'qwen', 'copilot'].includes(agent) ? '\x1b' : '\x7f');
    // With vim keys, the first Escape only leaves insert mode.
    if (agent === 'gemini' && habits.vim) {
      await pane.waitFor(/\[NORMAL\]/);
      await press('\x1b');
    }
    await finished(task);
  },

  async 'an interrupt stops the turn, and the role goes on when it is resumed'(day) {
    const { team, send, begun, plan, finished, reads } = day;
    const task = send('Think for ever', never);
    await begun(task);
    await reads('work', 'working');
    await team.command('pause', { role: ROLE, now: true });
    await team.waitForState(ROLE, 'idle');
    plan(task, answer);
    await team.command('resume', { role: ROLE });
    await finished(task);
  },

  async 'a spent allowance shows as limited, and the role goes on'({ agent, team, send, plan, finished, reads }) {
    const task = send('One too many', () => ({ refuse: 'limit' }));
    await reads('limit', 'limited');
    plan(task, answer);
    // Gemini names a time that is hours away, and the role would wait for it. The others go on by themselves.
    if (agent === 'gemini') await team.command('restart', { role: ROLE });
    await finished(task);
  },

  async 'an outage shows as an error, holds the next task, and is retried'(day) {
    const { agent, size, team, send, plan, finished, reads } = day;
    // Its box and footer fill such a pane, so the error cannot be seen.
    if (agent === 'gemini' && size === SMALLEST) return;
    const task = send('In the outage', () => ({ refuse: 'error' }));
    await reads('error', 'error');
    const next = send('After the outage');
    plan(task, answer);
    await finished(task);
    await finished(next);
    expect(team.model.turns.at(-1).ticket).toBe(next.file);
  },
};

export const IN_A_ROW: Steps = {
  async 'ten tickets out of ten arrive, once each and in order'({ team, send }) {
    const before = team.model.turns.length;
    const tasks = Array.from({ length: 10 }, (_, index) => send(`Task ${index}`));
    for (const task of tasks) await team.waitForReply(task);
    const prompts = team.model.turns.slice(before).filter(({ results }) => results.length === 0);
    expect(prompts.map(({ ticket }) => ticket)).toEqual(tasks.map(({ file }) => file));
    for (const { prompt } of prompts) expect(prompt).toMatch(/(?:^|\.)Read \S+ [\w ,./-]+$/);
    for (const task of tasks) expect((await team.waitForReceipt(task)).receipt).toBe('verified');
  },
};

export const SUSPENDING: Steps = {
  async 'Ctrl+Z does not leave it suspended'({ team, send, press, finished }) {
    await team.waitForState(ROLE, 'idle');
    await press('\x1a');
    await finished(send('After Ctrl+Z'));
  },
};

export const PROCESSES: Steps = {
  async 'a role that left a dev server running gets its next ticket, and after a crash goes on in the same conversation'(
    day,
  ) {
    const { team, send, begun, plan, finished, turnsOf, reads } = day;
    const served = send('Serve', (turn) => nextOf(turn, [{ start: 'node server.js' }, replyTo(turn)]));
    await finished(served);
    await reads('serving', 'idle');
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

export const HISTORY: Steps = {
  async 'what was said can be read back from its records'({ team, send, finished }) {
    const task = send('Say something', (turn) => nextOf(turn, [replyTo(turn), { say: 'Mind the gap.' }]));
    await finished(task);
    const lastSaid = async () => (await team.command('capture', { role: ROLE, history: true })).messages.slice(-4);
    await expect.poll(lastSaid).toEqual([
      { kind: 'prompt', text: expect.stringContaining(task.file) },
      { kind: 'call', text: expect.stringContaining('agentteam reply') },
      { kind: 'output', text: expect.stringContaining(`${ROLE}-to-ADMIN.md`) },
      { kind: 'answer', text: 'Mind the gap.' },
    ]);
  },
};

export const CLEARING: Steps = {
  async 'a conversation that the person clears is followed'({ agent, team, send, enter, finished, turnsOf }) {
    const earlier = send('Before the clear');
    await finished(earlier);
    await enter(agent === 'pi' ? '/new' : '/clear');
    const cleared = send('After the clear');
    await finished(cleared);
    expect(turnsOf(cleared)[0].context).not.toContain(earlier.file);
    await team.command('restart', { role: ROLE });
    const task = send('After the restart');
    await finished(task);
    expect(turnsOf(task)[0].context).toContain(cleared.file);
    expect(turnsOf(task)[0].context).not.toContain(earlier.file);
  },
};

export const TOKENS: Steps = {
  async 'its tokens are those that the model served'({ team, send, finished }) {
    await finished(send('Spend'));
    await expect.poll(() => team.usage(ROLE)).toMatchObject({ ...team.model.served(ROLE), cached: 0 });
  },
};

export const RESTARTS: Steps = {
  async 'a restart resumes the conversation'({ team, send, finished, turnsOf }) {
    const earlier = send('Before the restart');
    await finished(earlier);
    await team.command('restart', { role: ROLE });
    const task = send('After the restart');
    await finished(task);
    expect(turnsOf(task)[0].context).toContain(earlier.file);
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

const inSeconds = (seconds: number) => Math.round(Date.now() / 1000) + seconds;

/** A plan's limit that ends in four days. The person is shown when, and nothing is typed before. */
async function meetWeeklyLimit(day: Day) {
  const { agent, team, send, reads } = day;
  const resets = inSeconds(4 * 86_400);
  const { account } = team.model;
  const unified = {
    status: 'rejected',
    reset: resets,
    'representative-claim': 'seven_day',
    'overage-status': 'rejected',
  };
  account.headers = Object.fromEntries(
    Object.entries(unified).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]),
  );
  const type = agent === 'codex' ? 'usage_limit_reached' : 'rate_limit_error';
  account.refusal = { status: 429, error: { type, message: 'Limited', plan_type: 'plus', resets_at: resets } };
  const task = send('Into the weekly limit');
  await reads('weekly-limit', 'limited');
  const shown = async () => (await team.status()).roles[0].resetsAt / 1000;
  await expect.poll(shown).toBeGreaterThan(resets - 60);
  expect(await shown()).toBeLessThanOrEqual(resets);
  const { refused } = account;
  // Longer than `limit_retry`.
  await sleep(5000);
  expect(account.refused).toBe(refused);
  return task;
}

export const CLAUDE_PLAN: Steps = {
  async 'the weekly limit is waited for, and its menu is a limit too'(day) {
    const { team, pane, reads, finished } = day;
    const task = await meetWeeklyLimit(day);
    await pane.waitFor(/Stop and wait/);
    await reads('limit-menu', 'limited');
    Object.assign(team.model.account, { headers: {}, refusal: null });
    await team.command('restart', { role: ROLE });
    await finished(task);
  },
};

export const CODEX_PLAN: Steps = {
  async 'it does not stop at 95% of an allowance'({ team, pane, send, finished }) {
    team.model.account.headers = {
      'x-codex-primary-used-percent': '95',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': String(inSeconds(4000)),
    };
    await finished(send('Nearly spent'));
    await pane.waitFor(/5% /);
    await finished(send('And another'));
  },

  async 'the weekly limit is waited for'(day) {
    const task = await meetWeeklyLimit(day);
    Object.assign(day.team.model.account, { headers: {}, refusal: null });
    await day.team.command('restart', { role: ROLE });
    await day.finished(task);
  },
};
