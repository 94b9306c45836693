import { appendFileSync, existsSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeYear } from '../bench/year.ts';
import { initRepository } from '../git/repository.ts';
import { playingRoles } from '../git/team.ts';
import { makeTeam } from '../support/team.ts';

/** Enough for the folder to be followed by the watcher's hints. */
const TICKETS = 1200;

test('old threads leave the working set, can still be found, and come back when they are edited', async () => {
  const team = playingRoles(makeTeam({ roles: ['PM01', 'DEV01'], config: { limits: { nudge_after: '1h' } } }));
  initRepository(team.root);
  writeYear(team.root, { tickets: TICKETS, archived: false });
  await team.json('up');
  const index = join(team.root, '.git/agentteam/ai_team/index');
  const all = await team.json('tickets');
  const [first, second, third] = all.filter(({ kind, to }) => kind === 'task' && to === 'DEV01');
  const replyTo = (task) => join(team.root, all.find((ticket) => ticket.replyTo === task.id).file);
  const usage = async () => (await team.status()).usage;
  expect([all.length, existsSync(index), Object.keys((await usage()).threads).length]).toEqual([TICKETS, true, 25]);
  expect((await usage()).tokens.output).toBe(700 * 3 * (TICKETS / 4));
  expect((await team.command('archived')).length).toBe(TICKETS - 100);
  expect(await team.json('show', first.id)).toMatchObject({ state: 'done', parent: first.parent });

  const sent = await team.json('send', 'DEV01', 'Follow up', '--after', first.id);
  await team.waitForReceipt(sent);
  await team.command('reply', { ticket: sent.id, verdict: 'pass', body: 'Done' }, 'DEV01');
  await team.reaches(sent, 'done');

  appendFileSync(replyTo(second), '\nIt also fixed the clock.\n');
  await team.role('PM01').waitForPrompt(replyTo(second).slice(team.root.length + 1));

  await team.json('down');
  writeFileSync(replyTo(third), '---\ntype: reply\nverdict: fail\n---\n# It broke after all\n');
  await team.json('up');
  await team.role('PM01').waitForPrompt(replyTo(third).slice(team.root.length + 1));
  await team.reaches(third, 'failed');

  // The server may write a new one before the folder is empty.
  renameSync(index, join(team.home, 'index'));
  await expect.poll(() => existsSync(join(index, 'head'))).toBe(true);
  expect((await team.json('archive')).archived.length).toBeGreaterThanOrEqual(TICKETS);
  await expect.poll(async () => (await team.command('show', { ticket: first.id })).archived).toBe(true);
  expect(team.role('DEV01').prompts).toEqual([expect.stringContaining(sent.id)]);
  expect(team.journal().filter(({ type }) => type === 'notice')).toEqual([]);
});

test('a command that only reads answers at the first try although the index is damaged', async () => {
  const team = makeTeam({ roles: ['PM01', 'DEV01'] });
  initRepository(team.root);
  writeYear(team.root, { tickets: 200, archived: false });
  const [oldest] = await team.json('tickets');
  const index = join(team.root, '.git/agentteam/ai_team/index');
  const damage = () => {
    const pages = join(index, readdirSync(index).find((name) => name.startsWith('pages-')) as string);
    writeFileSync(pages, Buffer.alloc(statSync(pages).size));
  };
  await team.json('up');
  damage();
  expect(await team.json('show', oldest.id)).toMatchObject({ state: 'done' });
  expect((await team.json('status')).inbox).toEqual([]);

  await expect.poll(() => existsSync(join(index, 'head'))).toBe(true);
  await team.json('down');
  damage();
  expect(await team.json('show', oldest.id)).toMatchObject({ state: 'done' });
});
