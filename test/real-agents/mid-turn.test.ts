import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { until } from '../support/wait.ts';
import type { Agent } from './support/clis.ts';
import { type Move, nextOf, replyTo } from './support/model.ts';
import { realTeam } from './support/team.ts';

const WORDS = 'Wrong branch, so count in Redis';
const MORE = 'And log each lock';
const isTurn = (body: string) => body.includes('You are DEV01');
const DRAFT = 'half a thought';
/** Showing that no key is pressed takes time. */
const HANDS_OFF_MS = 1500;

test.each<Agent>(['claude', 'opencode', 'pi', 'copilot', 'qwen'])(
  '%s hears the person at its next tool call, once, with a dialog and a draft left alone',
  async (agent) => {
    // The test plays the model, one request at a time.
    const requests: { body: string; answer(move: Move): void }[] = [];
    const team = await realTeam(
      { roles: { DEV01: { agent } }, config: { permissions: agent === 'pi' ? 'inherit' : 'ask' } },
      () => new Promise((answer) => requests.push({ body: team.model.bodies.findLast(isTurn), answer })),
    );
    const request = (index: number) =>
      until(
        () => requests[index],
        () => `request ${index} of ${agent}`,
      );
    const copiesIn = ({ body }) => [WORDS, MORE].map((words) => body.split(`# ${words}`).length - 1);
    const box = async () => (await team.command('capture', { role: 'DEV01', fixture: true })).fixture.reading.box?.text;
    await team.json('up');
    const pane = await team.watch('DEV01');
    await team.waitForState('DEV01', 'idle');
    const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
    const first = await request(0);
    await team.waitForReceipt(task);

    const made = join(team.root, 'made.txt');
    const write = { write: made, content: 'made\n' };
    // Pi has no dialogs.
    if (agent !== 'pi') {
      first.answer(write);
      await team.waitForState('DEV01', 'asking');
    }
    const note = await team.command('tell', { role: 'DEV01', text: WORDS });
    expect(note.next).toContain('at its next tool call');
    await sleep(HANDS_OFF_MS);
    expect([existsSync(made), requests.length]).toEqual([false, 1]);
    if (agent === 'pi') first.answer(write);
    else await pane.type('\r');
    const second = await request(1);
    expect(copiesIn(second)).toEqual([1, 0]);
    expect(await team.waitForReceipt(note)).toMatchObject({ receipt: 'mid-turn' });

    await pane.type(DRAFT);
    await expect.poll(box).toBe(DRAFT);
    await team.command('tell', { role: 'DEV01', text: MORE });
    await sleep(HANDS_OFF_MS);
    second.answer({ run: `agentteam reply ${task.seq} --verdict pass` });
    const third = await request(2);
    expect(copiesIn(third)).toEqual([1, 1]);
    third.answer({ say: 'Finished.' });
    await team.waitForState('DEV01', 'idle');
    expect([await box(), requests.length]).toEqual([DRAFT, 3]);
    if (process.env.RECORD) console.log(pane.text());
    // Nothing waits any more, so nothing will be typed once the draft has gone.
    expect((await team.json('tickets')).filter(({ to, waiting }) => to === 'DEV01' && waiting)).toEqual([]);
  },
);

test('claude, waiting for a test run in the background, gets neither a reminder nor the next task', async () => {
  const wait = 'node wait.js';
  const team = await realTeam(
    {
      roles: { DEV01: { agent: 'claude' } },
      config: { permissions: 'ask', allow: [wait], limits: { nudge_after: '1s', nudges: 1 } },
      files: { 'wait.js': "setInterval(() => require('fs').existsSync('over') && process.exit(), 100);" },
    },
    (turn) => {
      if (turn.ticket === second.file) return nextOf(turn, [replyTo(turn)]);
      const isOver = existsSync(join(team.root, 'over'));
      if (!isOver) return nextOf(turn, [{ start: wait }]);
      return turn.context.includes('DEV01-to-ADMIN') ? { say: 'Finished.' } : replyTo({ ...turn, ticket: first.file });
    },
  );
  await team.json('up');
  await team.waitForState('DEV01', 'idle');
  const [first, second] = ['Run the tests', 'Next'].map((title) => team.drop('ADMIN', 'DEV01', title));
  await until(
    () => team.model.turns.length === 2,
    () => 'the command to be started',
  );
  await team.waitForState('DEV01', 'idle');
  await sleep(3 * HANDS_OFF_MS);
  await team.waitForReason(second, 'busy');
  writeFiles(team.root, { over: '' });
  await team.waitForReply(first);
  await team.waitForReply(second);
  expect(team.journal().filter(({ type }) => type === 'nudged' || type === 'unanswered')).toEqual([]);
});
