import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { roleIds } from '../../../src/config/project.ts';
import { tidyDaily } from '../../../src/features/changes/tidy.ts';
import { loadProject, readRecords } from '../../../src/features/load.ts';
import { gitStateOf, lines } from '../../git/repository.ts';
import { playingRoles, startInRepository } from '../../git/team.ts';
import { AGENTTEAM } from '../../support/sandbox.ts';
import { writeFiles } from '../../support/scratch.ts';
import { openScreen } from '../../support/screen.ts';
import { startTeam } from '../../support/team.ts';

/** Prunes as a server would that started so many days from now, and lists what is left. */
async function checkpointsAfter({ root, git }, days: number) {
  const project = loadProject(root);
  const state = { project, ...readRecords(project.workspace, roleIds(project)), now: Date.now() + days * 86_400_000 };
  await new Promise((done) =>
    tidyDaily()({ inBackground: (_, work) => done(work()), withGitLock: (work) => work() }, state),
  );
  return git('for-each-ref', '--format=%(subject)', 'refs/agentteam');
}

test("a task has a diff and an undo, in the tree and by command, and the person's work stays", async () => {
  const team = await startInRepository({ roles: ['DEV01'], files: { 'a.txt': lines(), 'mine.txt': 'mine' } });
  writeFiles(team.root, { 'mine.txt': 'staged' });
  team.git('add', 'mine.txt');
  const before = gitStateOf(team.root);
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  team.edit('DEV01', { 'a.txt': lines({ 1: 'agent \x1b]0;title\x07' }), 'z.txt': `${'filler\n'.repeat(80)}the end\n` });
  expect((await team.command('diff', { ticket: task.id })).patch).toContain('+agent');
  await expect(team.command('undo', { ticket: task.id, yes: true })).rejects.toThrow('DEV01 is still on 001');
  team.answer(task);
  await team.waitForCheckpoints(2);
  writeFiles(team.root, { 'a.txt': team.read('a.txt').replace('line 18', 'person') });
  const edited = team.read('a.txt');

  const screen = await team.attach();
  await screen.waitFor('Throttle logins');
  screen.press('C-b', 't', 'G', 'd');
  await screen.waitFor('+ agent ␛]0;title␇');
  expect(screen.text()).toContain('The checkout is shared');
  expect(screen.text()).not.toContain('+ person');
  const row = screen.lines().findIndex((line) => line.includes('+ agent'));
  const cell = screen.terminal.buffer.active.getLine(row).getCell(screen.lines()[row].indexOf('+ agent'));
  expect(cell.getFgColor()).toBe(2);
  screen.press('G');
  await screen.waitFor('+ the end');
  screen.press('u');
  await screen.waitFor(/deleted +z\.txt/);
  expect(team.read('a.txt')).toBe(edited);
  screen.press('y');
  await screen.waitFor('Undone: 2 files');
  expect(team.read('a.txt')).toBe(lines({ 18: 'person' }));
  expect(existsSync(join(team.root, 'z.txt'))).toBe(false);
  await expect(team.command('undo', { ticket: task.id, yes: true })).rejects.toThrow('undone already');
  await expect(team.command('undo', { ticket: task.id, yes: true }, 'DEV01')).rejects.toThrow('Only the person');

  await team.json('down');
  for (const [answer, ending] of [
    ['n', 'exit code 1'],
    ['y', 'exit code 0'],
  ]) {
    expect(team.read('a.txt')).toBe(lines({ 18: 'person' }));
    const shell = openScreen({ command: [...AGENTTEAM, 'undo', '001', '--redo'], cwd: team.root, env: team.env });
    await shell.waitFor(/added +z\.txt[\s\S]*Go on\?/);
    shell.press(answer, 'Enter');
    expect(await shell.ended()).toBe(ending);
  }
  expect(team.read('a.txt')).toBe(edited);
  expect(await checkpointsAfter(team, 29)).not.toBe('');
  expect(await checkpointsAfter(team, 31)).toBe('');
  expect(gitStateOf(team.root)).toEqual(before);
});

test('tasks whose files overlap take turns, and only a change outside owns is flagged', async () => {
  const roles = { PM01: { owns: [] }, DEV01: { owns: ['src'] }, DEV02: { owns: ['src'] } };
  const team = await startInRepository({ roles, files: { 'src/a.ts': 'a' } });
  for (const role of Object.keys(roles)) await team.waitForState(role, 'idle');
  // The person talks to the lead, which has no task.
  await team.role('PM01').order({ set: { mode: 'working' } });
  await team.waitForCheckpoints(1);
  team.edit('PM01', { 'src/chat.ts': 'chat' });
  await team.role('PM01').order({ set: { mode: 'idle' } });
  const { text } = await team.waitForNotice('during its turn: src/chat.ts');
  expect(team.git(...text.match(/git (diff \w+ \w+)/)[1].split(' '))).toContain('+chat');

  const root = team.drop('ADMIN', 'PM01', 'Plan');
  await team.waitForReceipt(root);
  team.edit('PM01', { 'src/pm.ts': 'pm', 'ai_team/team_workspace/plan.md': 'plan' });

  // Both become free to go in the same round.
  await team.command('pause');
  const first = team.drop('PM01', 'DEV01', 'First', `parent: ${root.id}\nfiles: [src/**]`);
  const second = team.drop('PM01', 'DEV02', 'Second', `parent: ${root.id}\nfiles: [src/a.ts]`);
  await team.waitForReason(second, 'paused');
  await team.waitForReason(first, 'paused');
  await team.command('resume');
  expect(await team.waitForReason(second, 'lock')).toBe('DEV01 has src/** for 002');
  expect((await team.waitForNotice('PM01 does not own changed during 001')).text).toContain(
    ': src/pm.ts. Nothing was reverted',
  );

  await team.waitForReceipt(first);
  team.edit('DEV01', { 'src/a.ts': 'first', 'README.md': 'stray' });
  expect(team.role('DEV02').prompts).toEqual([]);
  team.answer(first);
  await team.waitForReceipt(second);
  const note = await team.find(({ title }) => title.includes('DEV01 does not own'), 'a note to the sender');
  expect(note.to).toBe('PM01');
  expect((await team.command('show', { ticket: note.id })).body).toMatch(/\n`README\.md`\n/);
  expect(team.read('README.md')).toBe('stray');

  const paths = async (ticket) => (await team.command('diff', { ticket: ticket.id })).files.map(({ path }) => path);
  expect(await paths(first)).toEqual(['README.md', 'src/a.ts']);
  expect(await paths(root)).toEqual(['README.md', 'src/a.ts', 'src/pm.ts']);
  // Its thread is unfinished.
  expect(await checkpointsAfter(team, 31)).toContain(`Before ${first.id}`);
});

test('outside a repository tickets go out, and the git commands say why they cannot', async () => {
  const team = playingRoles(await startTeam({ roles: ['DEV01'] }));
  const task = team.drop('ADMIN', 'DEV01', 'Work');
  await team.waitForReceipt(task);
  team.answer(task);
  await team.reaches(task, 'done');
  for (const command of ['diff', 'undo', 'merge']) {
    await expect(team.command(command, { ticket: task.id })).rejects.toThrow('is not in a git repository');
  }
  expect(team.journal().filter(({ type }) => type === 'notice')).toEqual([]);
});
