import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../src/api/connection.ts';
import { loadProject } from '../../src/features/load.ts';
import { HostLink } from '../../src/server/host-link.ts';
import { Team } from '../../src/server/loop.ts';
import { initRepository } from '../git/repository.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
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

test('a delivery that `down` cuts short is no fault, and is made at the next start', async () => {
  // The lead outlasts the signal to stop, and so keeps the server alive after DEV01 has gone.
  const [node, script] = SCRIPTED_AGENT.command;
  const deaf = "data:text/javascript,for (const signal of ['SIGHUP', 'SIGTERM']) process.on(signal, () => {})";
  const team = makeTeam({
    roles: { PM01: { agent: 'deaf' }, DEV01: {} },
    config: { agents: { deaf: { ...SCRIPTED_AGENT, command: [node, '--import', deaf, script] } } },
    files: { '.gitattributes': '*.slow filter=slow\n' },
  });
  const git = initRepository(team.root);
  await team.json('up');
  await team.waitForState('DEV01', 'idle');
  const [pid] = team.role('DEV01').values('started');
  const begun = join(team.base, 'begun');
  // The checkpoint before the delivery lasts for as long as DEV01's agent does.
  git('config', 'filter.slow.clean', `touch ${begun}; while kill -0 ${pid} 2>/dev/null; do sleep 0.05; done; cat`);
  writeFiles(team.root, { 'data.slow': 'data\n' });
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await expect.poll(() => existsSync(begun)).toBe(true);

  await team.json('down');

  expect(team.journal().filter(({ type }) => type === 'notice')).toEqual([]);
  await team.json('up');
  await team.waitForReceipt(task);
});
