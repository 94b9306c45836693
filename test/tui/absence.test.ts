import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createStore } from 'zustand/vanilla';
import { lastLook } from '../../src/api/last-look.ts';
import { welcomeBack } from '../../src/tui/inbox/absence.ts';
import { scratch } from '../support/scratch.ts';

const MINUTE = 60_000;

test('a screen that nobody touches does not count as seen, and sums up what ends meanwhile', async () => {
  vi.useFakeTimers().stubEnv('XDG_STATE_HOME', scratch());
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  mkdirSync(join(process.env.XDG_STATE_HOME, 'agentteam'));
  const status = { project: '/shop', usage: {}, inbox: [] };
  const store = createStore(() => ({ snapshot: { status }, recap: null, dialog: null }));
  const start = Date.now();
  let usedAt = start - MINUTE;
  const landed = [];
  const command = async () => ({ since: lastLook('/shop')?.at, landed, done: [], failed: [], ready: [], stuck: [] });
  await welcomeBack({ store, command, rpc: { sendRequest: async () => Date.now() - usedAt } });

  landed.push({ title: 'Add hostOf', at: start + 1 });
  store.setState({ snapshot: { status } });
  await vi.advanceTimersByTimeAsync(60 * MINUTE);
  expect(lastLook('/shop').at).toBe(start);
  expect(store.getState()).toMatchObject({ recap: { landed }, dialog: null });

  for (let minutes = 0; minutes < 3; minutes++) {
    usedAt = Date.now() + 1;
    await vi.advanceTimersByTimeAsync(MINUTE);
  }
  expect(lastLook('/shop').at).toBeGreaterThan(start + 60 * MINUTE);
  expect(store.getState().recap).toBeNull();
});
