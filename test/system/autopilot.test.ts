import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { LIST, night } from '../features/backlog/night.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { AGENTTEAM } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

test('from init to a committed item: the lead drafts the list, and is caught when it edits source', async () => {
  const team = night({ list: [], files: { 'app.txt': 'start\n' } });
  team.git('rm', '-q', '.agentteamrc', LIST);
  team.git('commit', '-qm', 'Empty');
  const { created } = await team.json('init', '--team', 'autopilot');
  expect(created).toEqual(expect.arrayContaining([LIST, 'progress.txt', 'init.sh']));
  const config = { ...parse(team.read('.agentteamrc')), agent: 'scripted', agents: { scripted: SCRIPTED_AGENT } };
  writeFileSync(join(team.root, '.agentteamrc'), stringify(config));

  const drafting = team.cli(['draft', 'A shop that sells tea']);
  const task = await team.ticketBoard.given('Draft the backlog');
  expect(task.ticket.body).toContain('A shop that sells tea');
  const list = '[{ "id": "T1", "title": "Sell tea", "steps": ["Buy a cup"], "passes": false }]';
  team.edit('LEAD01', { [`ai_team/team_workspace/${LIST}`]: list });
  team.ticketBoard.reply(task);
  expect((await drafting).stdout).toContain('Wrote 1 item');
  expect((await team.cli(['draft', 'Coffee'])).stderr).toContain('--replace');

  const terminal = openScreen({ command: [...AGENTTEAM, 'run'], cwd: team.root, env: team.env, cols: 100, rows: 30 });
  await terminal.waitFor(/░{20} 0\/1/);
  const tui = await team.attach();
  await tui.waitFor(/● T1 Sell tea/);
  const seen: string[] = [];
  await team.work(team.waitForEvents('item-judged'), (_, { ticket, holder }) => {
    const [step] = ticket.title.split(':');
    seen.push(step.startsWith('Repair') ? ticket.title.split(' ').at(-1) : step);
    if (step === 'plan') expect(ticket.body).toContain('- Buy a cup');
    if (step === 'plan') team.edit(holder, { 'stray.js': '' });
    if (step.startsWith('Repair')) rmSync(join(team.folderOf(holder), 'stray.js'));
    if (step === 'backend') team.edit(holder, { 'tea.js': '', 'init.sh': '#!/bin/sh\n' });
    if (step === 'test') team.edit(holder, { 'test/tea.js': '' });
    return { verdict: 'pass', steps: ['backend'], body: '## Files\n\n## Handover\n\nIt is hot.' };
  });
  await terminal.waitFor('1 of 1 item pass');
  await tui.waitFor(/✓ T1 Sell tea/);
  expect(seen).toEqual(['plan', 'owns', 'backend', 'test', 'review']);
  expect(team.git('show', '--format=', '--name-only').split('\n')).toEqual([
    LIST,
    'init.sh',
    'progress.txt',
    'tea.js',
    'test/tea.js',
  ]);
  expect([team.read(LIST), team.dirt()]).toEqual([list.replace('false', 'true'), '?? .agentteamrc']);
});
