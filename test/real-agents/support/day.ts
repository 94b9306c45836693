import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { manualEntries } from '../../support/manual.ts';
import { REPOSITORY } from '../../support/sandbox.ts';
import { writeFiles } from '../../support/scratch.ts';
import { until } from '../../support/wait.ts';
import type { Agent, Habits } from './clis.ts';
import { type Move, nextOf, replyTo, type Turn } from './model.ts';
import { realTeam } from './team.ts';

type Plan = (turn: Turn) => Move | Promise<Move>;
export type Day = Awaited<ReturnType<typeof startDay>>;
/** By what each shows to be true. None depends on another. */
export type Steps = Record<string, (day: Day) => Promise<void>>;

interface Setting {
  agent: Agent;
  /** Names the test and its recorded screens. */
  name: string;
  size?: { cols: number; rows: number };
  habits?: Habits;
}

export const ROLE = 'DEV01';
export const SMALLEST = { cols: 40, rows: 10 };
export const HABITS: Habits = { subscription: true, vim: true, noColour: true };
export const PULSE = { file: 'ai_team/patrol_logs/pulse', everyMs: 100 };

export const answer: Plan = (turn) => nextOf(turn, [replyTo(turn)]);
export const never: Plan = () => new Promise(() => {});

/** Showing that nothing is typed takes time: this is longer than the two seconds that a person's keys hold a pane. */
const HANDS_OFF_MS = 2500;
/** A person does not press Enter in the same instant as the key before, and some CLIs rely on that. */
const KEY_GAP_MS = 500;

/** It leaves a sign of life where even a read-only sandbox may write. */
const DEV_SERVER = `setInterval(() => require('fs').appendFileSync('${PULSE.file}', '.'), ${PULSE.everyMs});`;

/**
 * Takes one CLI through these steps. It needs seconds to start, so the steps share a team. A step that fails is
 * reported by name, and the next gets a new team. `STEP=pattern` runs only some.
 */
export function testDay(setting: Setting, steps: Steps) {
  test(`${setting.agent}, ${setting.name}`, { timeout: 900_000 }, async () => {
    const chosen = Object.entries(steps).filter(([name]) => name.match(process.env.STEP ?? ''));
    const failures: Error[] = [];
    let day: Day | undefined;
    for (const [name, step] of chosen) {
      const began = Date.now();
      try {
        day ??= await startDay(setting, { trusted: !name.includes('trust dialog') });
        await step(day);
        if (process.env.RECORD) console.log(`${Math.round((Date.now() - began) / 1000)} s: ${name}`);
      } catch (cause) {
        failures.push(new Error(`Not so: ${name}\n${day?.team.describe()}`, { cause }));
        await day?.team.cli(['down']);
        day = undefined;
      }
    }
    if (failures.length > 0) throw new AggregateError(failures);
  });
}

async function startDay({ agent, name, size = { cols: 100, rows: 30 }, habits = {} }: Setting, { trusted }) {
  const plans = new Map<string, Plan>();
  const team = await realTeam(
    {
      roles: { [ROLE]: { agent } },
      config: {
        // Pi never asks.
        permissions: agent === 'pi' ? 'inherit' : agent === 'kimi' ? 'auto' : 'ask',
        allow: ['node server.js'],
        limits: { limit_retry: '3s', nudge_after: '1h' },
        agents: { kimi: manualEntries().kimi },
      },
      // Pi asks for trust only in a folder that has settings for it.
      files: { 'server.js': DEV_SERVER, ...(agent === 'pi' && !trusted && { '.pi/settings.json': '{}' }) },
      trusted,
      habits,
    },
    (turn) => (turn.ticket ? (plans.get(turn.ticket) ?? answer)(turn) : { say: 'Noted.' }),
  );
  await team.json('up');
  const turnsOf = (task: { file: string }) => team.model.turns.filter(({ ticket }) => ticket === task.file);
  const day = {
    agent,
    habits,
    size,
    team,
    pane: await team.watch(ROLE, size),
    turnsOf,
    /** What the model does about a task from now on. */
    plan: (task: { file: string }, plan: Plan) => void plans.set(task.file, plan),
    send(title: string, plan = answer) {
      const task = team.drop('ADMIN', ROLE, title);
      plans.set(task.file, plan);
      return task;
    },
    begun: (task: { file: string }) =>
      until(
        () => turnsOf(task).length,
        () => `the model to be asked about ${task.file}`,
      ),
    async finished(task: { id: string }) {
      await team.waitForReply(task);
      await team.waitForState(ROLE, 'idle');
    },
    async press(key: string) {
      await sleep(KEY_GAP_MS);
      await day.pane.type(key);
    },
    /** A busy CLI reads two keys as one unless the second waits until the first shows. */
    async enter(text: string) {
      const copies = () => day.pane.text().split(text).length;
      const before = copies();
      await day.press(text);
      await expect.poll(copies).toBeGreaterThan(before);
      await day.press('\r');
    },
    /** A ticket waits for this reason, and still does after we have had every chance to type it. */
    async heldFor(task: { id: string; file: string }, reason: string) {
      await team.waitForReason(task, reason);
      await sleep(HANDS_OFF_MS);
      await team.waitForReason(task, reason);
      expect(team.journal().filter((line) => JSON.stringify(line.tickets ?? '').includes(task.id))).toEqual([]);
      expect(turnsOf(task)).toEqual([]);
    },
    /** Waits until the screen reads so. With `RECORD=1` it is saved for `test/agents/screens.test.ts`. */
    async reads(screen: string, state: string, draft?: string) {
      let saved: { reading: { state: string; box: { text: string } | null } };
      await until(
        async () => {
          saved = (await team.command('capture', { role: ROLE, fixture: true })).fixture;
          return saved?.reading.state === state && (draft === undefined || saved.reading.box?.text === draft);
        },
        () => `the screen to read as ${state}: ${JSON.stringify(saved)}`,
        50,
      );
      const file = `test/agents/screens/${agent}/${name.replace(/\W+/g, '-')}.${screen}.json`;
      if (process.env.RECORD) writeFiles(REPOSITORY, { [file]: `${JSON.stringify(saved, null, 2)}\n` });
    },
  };
  return day;
}
