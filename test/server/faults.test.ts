import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../src/api/connection.ts';
import { loadProject } from '../../src/features/load.ts';
import { HostLink } from '../../src/server/host-link.ts';
import { Team } from '../../src/server/loop.ts';
import { makeTeam } from '../support/team.ts';

test('each different failure of slow work is told and logged, and one that repeats only once', async () => {
  const { root, journal } = makeTeam({ roles: ['DEV01'] });
  const team = new Team(loadProject(root), new HostLink(new Connection(new PassThrough())));
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => team.retire().finally(() => log.mockRestore()));
  const fail = (key, cause) => team.inBackground(key, () => Promise.reject(new Error(cause)));

  fail('save 6f1c0d52-8a41-4c39-9d57-2b7e1f0a3c88', 'the disk is full');
  fail('save 0b9e7a14-55d2-4f60-8c1a-7d3e2c9b4f01', 'the disk is full');
  fail('merge', 'git was not found');

  const told = () => journal().flatMap(({ type, text }) => (type === 'notice' ? [text] : []));
  await expect
    .poll(told)
    .toEqual([expect.stringMatching(/"save .*the disk is full/), expect.stringMatching(/"merge".*git was not found/)]);
  expect(log.mock.calls.map(String)).toEqual([
    expect.stringContaining('the disk is full'),
    expect.stringContaining('git was not found'),
  ]);
});
