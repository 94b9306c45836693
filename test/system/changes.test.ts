import { chmodSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeBuilders, startBuilders } from '../features/changes/team.ts';
import { lines } from '../git/repository.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
import { until } from '../support/wait.ts';

const start = (check: string | string[] = [], more = {}) =>
  startBuilders({
    roles: { DEV01: { check } },
    files: { 'a.txt': lines() },
    ...more,
    config: { isolation: 'worktree', ...more.config },
  });

test('a conflict goes back to the builder, and the resolved change then lands', async () => {
  const team = await start('true');
  const first = await team.ready('First', { 'a.txt': lines({ 1: 'first' }) });
  const second = await team.ready('Second', { 'a.txt': lines({ 1: 'second' }), 'b.txt': 'b' });
  expect((await team.json('merge', first.id)).checked).toEqual([]);

  const refused = await team.cli(['merge', second.id]);
  expect([refused.exitCode, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/conflicts with main in a.txt.*\n.*gone back/),
  ]);
  const task = await team.build('Second', {});
  expect(task.ticket.body).toContain('They conflict in a.txt');
  expect(team.read('a.txt', 'DEV01')).toMatch(/<<<<<<< .*\nsecond\n=======\nfirst\n/);
  await team.build('conflict', { 'a.txt': lines({ 1: 'both' }) });
  await team.becomes(second, 'ready');
  expect((await team.command('diff', { ticket: second.id })).patch).toContain('-first\n+both');

  await team.json('merge', second.id);
  expect([team.read('a.txt'), team.read('b.txt')]).toEqual([lines({ 1: 'both' }), 'b']);
  await until(
    () => team.git('branch', '--list', 'agentteam/*') === '',
    () => team.git('branch'),
  );
});

test('two changes that pass alone cannot break the base together, even when merged at once with the team down', async () => {
  const team = await start('test $(ls *.flag | wc -l) -le 1');
  const changes = [await team.ready('One', { 'one.flag': '' }), await team.ready('Two', { 'two.flag': '' })];
  await team.json('down');

  const results = await Promise.all(changes.map(({ id }) => team.cli(['merge', id])));
  expect(results.map(({ exitCode }) => exitCode).sort()).toEqual([0, 1]);
  expect(readdirSync(team.root).filter((name) => name.endsWith('.flag'))).toHaveLength(1);
  expect((await team.json('changes', '--all')).map(({ state }) => state).sort()).toEqual(['merged', 'waiting']);

  await team.json('up');
  const task = await team.given('build');
  expect(task.ticket.body).toContain('Together they fail a check');
  expect(readdirSync(team.folderOf('DEV01')).filter((name) => name.endsWith('.flag'))).toHaveLength(2);
});

test('a stacked change follows the one below as it is revised and squashed', async () => {
  const team = await start('true');
  const lower = await team.ask('Lower');
  const upper = await team.ask('Upper', { after: lower.id });
  await team.becomes(upper, 'waiting', ({ waitsFor }) => waitsFor === 'change');
  await team.build('Lower', { 'lower.txt': '1' });
  await team.build('Upper', { 'upper.txt': 'u' });
  expect(team.read('lower.txt', 'DEV01')).toBe('1');
  await team.becomes(upper, 'ready');
  await expect(team.command('merge', { ticket: upper.id })).rejects.toThrow('Merge or cancel that one first');

  await team.command('revise', { change: lower.id, text: 'Make it two' });
  await team.becomes(upper, 'waiting');
  await team.build('Lower', { 'lower.txt': '2' });
  await team.becomes(upper, 'ready');
  expect(team.git('log', '--format=%s', `main..${upper.branch}`)).toBe('Upper\nMake it two\nLower');

  await team.json('merge', lower.id, '--squash');
  await team.becomes(upper, 'ready', ({ after }) => after === null);
  expect(team.git('log', '--format=%s', upper.branch)).toBe('Upper\nLower\nFirst');
  await team.json('merge', upper.id);
  await team.command('undo', { ticket: lower.id, yes: true });
  expect(readdirSync(team.root).filter((name) => name.endsWith('er.txt'))).toEqual(['upper.txt']);
});

test('when the change below is cancelled, the one on top sheds it, or waits for its builder to', async () => {
  const team = await start();
  const lower = await team.ready('Lower', { 'a.txt': lines({ 1: 'lower' }) });
  const apart = await team.ready('Apart', { 'b.txt': 'b' }, { after: lower.id });
  const tangled = await team.ready('Tangled', { 'a.txt': lines({ 1: 'lower and more' }) }, { after: lower.id });
  await team.command('cancel', { ticket: lower.id });

  await team.becomes(apart, 'ready', ({ after }) => after === null);
  expect(team.filesOn(apart.branch)).toEqual(['b.txt']);
  expect((await team.becomes(tangled, 'waiting')).waiting).toContain('conflicts in a.txt');
  await team.command('revise', { change: tangled.id, update: true });
  const update = await team.build('Tangled', { 'a.txt': lines({ 1: 'more' }) });
  expect(update.ticket.body).toContain('They conflict in a.txt');
  await team.becomes(tangled, 'ready', ({ after }) => after === null);
  expect(team.git('log', '--format=%s', tangled.branch)).toBe('Tangled\nFirst');
});

test('only the builder is asked to bring a change up to date, and a later step is told that it was', async () => {
  const steps = ['build', 'review'].map((id) => ({ id, role: 'DEV01' }));
  const team = await start([], { config: { workflows: { reviewed: { steps } } } });
  const change = await team.ask('Grow', { workflow: 'reviewed' });
  await team.build('build: Grow', { 'b.txt': 'b' });
  await team.build('review: Grow', {});
  await team.becomes(change, 'ready');
  team.git('commit', '-qm', 'Move the base', '--allow-empty');

  await team.command('revise', { change: change.id, update: true });

  expect((await team.build('build: Grow', {})).ticket.body).toContain('Make both changes hold');
  const { body } = (await team.given('review: Grow')).ticket;
  expect(body).toContain('An earlier step has brought the change up to date');
  expect(body).not.toContain('Make both changes hold');
});

test('revise takes up a change that is under way, has failed or is cancelled, with the work so far', async () => {
  const team = await start('test -f good', { config: { limits: { rounds: 1 } } });
  const change = await team.ask('Grow');
  await team.role('DEV01').order({ set: { stayWorking: true } });
  await team.given('Grow');
  team.edit('DEV01', { one: '1' });
  await team.command('revise', { change: change.id, text: 'Also two', at: 'a.txt:3' });
  await team.role('DEV01').order({ set: { stayWorking: false } });
  const second = await team.build('Grow', { two: '2' });
  expect(second.ticket.body).toMatch(/> Also two\n>\s*\n> This is about `a.txt:3`/);
  await team.becomes(change, 'failed');
  await expect(team.command('merge', { ticket: change.id })).rejects.toThrow('has failed');
  expect((await team.command('diff', { ticket: change.id })).files.map(({ path }) => path)).toEqual(['one', 'two']);

  await team.command('cancel', { ticket: change.id });
  await team.becomes(change, 'cancelled');
  await team.command('revise', { change: change.id, text: 'Make it pass' });
  await team.build('Grow', { good: '' });
  await team.becomes(change, 'ready');
  await team.json('merge', change.id);
  expect(team.git('show', '--format=', '--name-only')).toBe('good\none\ntwo');
  await expect(team.command('revise', { change: change.id, text: 'More' })).rejects.toThrow('is merged');
  await until(
    () => team.git('branch', '--list', 'agentteam/*') === '',
    () => team.git('branch'),
  );
});

test('the person may accept a change that fails its check', async () => {
  const team = await start('false', { config: { limits: { rounds: 1 } } });
  const waiting = team.cli(['do', 'Doomed', '--wait']);
  await team.build('Doomed', { 'b.txt': 'b' });
  expect((await waiting).exitCode).toBe(1);
  const [change] = await team.json('changes');
  await team.json('merge', change.id, '--accept');
  expect(team.read('b.txt')).toBe('b');
  await team.becomes(change, 'merged');
});

test("try runs at the change's head, and what the person commits there is kept and checked", async () => {
  const team = await start('! test -f bad', { config: { setup: 'touch installed' } });
  const change = await team.ready('Add b', { 'b.txt': 'built' });
  const tried = await team.cli(['try', change.id, '--', 'sh', '-c', 'cat b.txt; ls installed; pwd; exit 7']);
  expect([tried.exitCode, tried.stdout]).toEqual([7, expect.stringMatching(/^builtinstalled\n/)]);

  const commit = 'git -c user.name=Person -c user.email=person@example.com commit -qm';
  await team.cli(['try', change.id, '--', `touch bad && git add bad && ${commit} Mine`]);
  expect((await team.becomes(change, 'waiting')).waiting).toContain('! test -f bad fails on its head');
  await team.cli(['try', change.id, '--', `git mv bad fine && ${commit} Mended`]);
  await team.becomes(change, 'ready');
  await team.json('merge', change.id);
  expect(team.git('log', '-2', '--format=%an %s')).toBe('Person Mended\nPerson Mine');
  const folder = tried.stdout.split('\n').at(-1);
  await until(
    () => !existsSync(folder),
    () => `${folder} to be removed`,
  );
});

test("the person's hooks apply to what lands, and what a hook alters is checked again", async () => {
  const team = await start('! grep -q bad b.txt');
  const change = await team.ready('Add b', { 'b.txt': 'b\n' });
  const hook = (script: string) => {
    writeFiles(team.root, { '.git/hooks/pre-commit': `#!/bin/sh\n${script}\n` });
    chmodSync(join(team.root, '.git/hooks/pre-commit'), 0o755);
  };
  hook('echo not today; exit 1');
  await expect(team.command('merge', { ticket: change.id })).rejects.toThrow('not today');
  expect((await team.change(change)).state).toBe('ready');

  hook('echo formatted >> b.txt; git add b.txt');
  expect((await team.command('merge', { ticket: change.id })).checked).toEqual(['! grep -q bad b.txt']);
  expect(team.read('b.txt')).toBe('b\nformatted\n');
  await team.becomes(change, 'merged');
});

test('a change goes to its own base, and one that is merged by hand counts as merged', async () => {
  const team = await start();
  team.git('branch', 'release');
  const fix = await team.ready('Fix', { 'fix.txt': 'f' }, { base: 'release' });
  expect([fix.base, fix.detail]).toEqual(['release', 'unchecked']);
  expect((await team.json('merge', fix.id)).into).toBe('release');
  expect([team.filesOn('release'), existsSync(join(team.root, 'fix.txt'))]).toEqual([['fix.txt'], false]);

  const other = await team.ready('Other', { 'other.txt': 'o' });
  team.git('merge', '-q', other.branch);
  await team.becomes(other, 'merged');
  expect(await team.json('changes')).toEqual([]);
});

test('a merge waits for a rebase of its base, and stays merged when the base is rewritten', async () => {
  const team = await start();
  const change = await team.ready('Add b', { 'b.txt': 'b' });
  await team.json('down');
  const person = (...args: string[]) =>
    team.git('-c', 'user.name=Person', '-c', 'user.email=person@example.com', ...args);
  const stopInRebase = ['-c', 'sequence.editor=echo break >', 'rebase', '-qi', 'HEAD'];
  const refusal = async () => (await team.cli(['merge', change.id])).stderr;

  person(...stopInRebase);
  expect(await refusal()).toContain('A git rebase is in progress');
  person('rebase', '--abort');

  const other = join(team.root, '.git/other');
  person('switch', '-qc', 'side');
  person('worktree', 'add', '-q', other, 'main');
  person('-C', other, ...stopInRebase);
  expect(await refusal()).toContain(`main is checked out in ${other}`);
  person('-C', other, 'rebase', '--abort');
  person('worktree', 'remove', other);
  person('switch', '-q', 'main');

  await team.json('merge', change.id);
  person('reset', '-q', '--hard', 'HEAD~');
  expect((await team.json('changes', '--all'))[0].state).toBe('merged');
  person('merge', '-q', /`git merge (\w+)`/.exec(await refusal())[1]);
  expect(team.read('b.txt')).toBe('b');
});

test('a ready change whose tickets git has cleaned away is named, and can be restored and merged', async () => {
  const team = await start('true');
  const change = await team.ready('Add b', { 'b.txt': 'b' });
  await team.json('down');
  team.git('clean', '-fdxq', 'ai_team');
  expect((await team.cli(['changes'])).stderr).toContain(`the change on ${change.branch} were deleted`);
  await team.json('restore');
  expect(await team.json('changes')).toMatchObject([{ id: change.id, state: 'ready', checks: ['true'] }]);
  await team.json('merge', change.id);
  expect(team.read('b.txt')).toBe('b');
});

test('try loses neither the commits of a try that was killed nor uncommitted edits', async () => {
  const team = await start();
  const change = await team.ready('Add b', { 'b.txt': 'b' });
  const tryIt = (script: string) => team.cli(['try', change.id, '--', 'sh', '-c', script]);
  const commit = 'git -c user.name=Person -c user.email=person@example.com commit -qam';

  await tryIt(`printf mine > b.txt; ${commit} Mine; kill -9 $PPID`);
  expect((await tryIt('cat b.txt; printf draft > c.txt')).stdout).toBe('mine');
  expect(team.git('log', '-1', '--format=%s', change.branch)).toBe('Mine');
  expect((await tryIt('cat c.txt')).stdout).toBe('draft');

  await team.command('revise', { change: change.id, text: 'Add d too' });
  await team.build('Add b', { 'd.txt': 'd' });
  await team.becomes(change, 'ready');
  const { stdout, stderr } = await tryIt('ls ?.txt');
  expect(stdout).toBe('a.txt\nb.txt\nd.txt');
  expect(team.git('show', `${/agentteam\/tried\/\S+/.exec(stderr)[0]}:c.txt`)).toBe('draft');
});

test('a merge step that asks for it sends a conflict back, and the result is approved anew', async () => {
  const steps = [
    { id: 'build', role: 'DEV01' },
    { id: 'land', merge: true, squash: true, approve: true, on_conflict: 'build' },
  ];
  const team = await start([], { config: { workflows: { feature: { steps } } } });
  const change = await team.command('start', { workflow: 'feature', title: 'Edit' });
  const approve = async () => {
    await team.becomes(change, 'waiting', ({ waitsFor }) => waitsFor === 'approval');
    await team.command('approve', { id: (await team.status()).approvals[0].id });
  };
  await team.build('Edit', { 'a.txt': lines({ 1: 'theirs' }) });
  writeFileSync(join(team.root, 'a.txt'), lines({ 1: 'mine' }));
  team.git('commit', '-qm', 'Mine', 'a.txt');
  await approve();
  await team.build('Edit', { 'a.txt': lines({ 1: 'both' }) });
  await approve();
  await team.becomes(change, 'merged');
  expect([team.read('a.txt'), team.git('log', '--format=%s')]).toEqual([lines({ 1: 'both' }), 'Edit\nMine\nFirst']);
});

test('--agent is for one change, and --wait with no terminal stops at a dialog', async () => {
  const other = { ...SCRIPTED_AGENT, command: [...SCRIPTED_AGENT.command, 'other'] };
  const team = await start([], { config: { agents: { other } } });
  const agentOf = (task) =>
    team
      .journal()
      .findLast(
        (line, index, all) =>
          line.type === 'launched' && all.slice(index).some(({ tickets }) => tickets?.[0]?.id === task.id),
      ).agent;
  await team.ask('Theirs', { agent: 'other' });
  await team.ask('Ours');
  expect([await team.build('Theirs', { a: '' }), await team.build('Ours', { b: '' })].map(agentOf)).toEqual([
    'other',
    'scripted',
  ]);

  const waiting = team.cli(['do', 'Risky', '--wait']);
  await team.given('Risky');
  await team.waitForState('DEV01', 'idle');
  await team.role('DEV01').order({ set: { mode: 'dialog' } });
  expect(await waiting).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('DEV01 shows a dialog') });
});

test('do refuses what it cannot build, before it starts anything', async () => {
  const team = makeBuilders({ roles: ['DEV01'] });
  for (const [args, message] of [
    [['do', ' '], 'Say what you want'],
    [['do', 'X', '--base', 'mian'], 'There is no branch or commit mian'],
    [['do', 'X', '--agent', 'clade'], 'Did you mean claude?'],
    [['do', 'X', '--workflow', 'big'], 'There is no workflow big'],
    [['do', 'X', '--after', '009'], 'There is no ticket 009'],
    [['do', 'X', '--after', '1', '--base', 'main'], 'not both'],
  ]) {
    expect((await team.cli(args)).stderr).toContain(message);
  }
  expect([await team.status(), await team.json('changes')]).toEqual([null, []]);
});

test('a change that waits for a failed one has one notice, and the command in it works', async () => {
  const team = await start('test ! -e bad.txt', { config: { limits: { rounds: 1 } } });
  const lower = await team.ask('Lower');
  const upper = await team.ask('Upper', { after: lower.id });
  await team.build('Lower', { 'bad.txt': 'bad' });
  await team.becomes(lower, 'failed');
  const notices = async () => (await team.status()).inbox.filter(({ kind }) => kind === 'notice');
  await expect.poll(notices).toMatchObject([{ ticket: upper.id }]);

  const [{ title }] = await notices();
  await team.json(.../`agentteam (.*)`/.exec(title)[1].split(' '));
  await team.given('Upper');
  await expect.poll(notices).toEqual([]);
});

test('merge and archive say what they leave undone, and a change says why its builder gets no further', async () => {
  const steps = ['DEV01', 'PM01'].map((role, index) => ({ id: ['build', 'review'][index], role }));
  const config = { isolation: 'worktree', workflows: { feature: { steps } } };
  const team = await startBuilders({ roles: { PM01: {}, DEV: { pool: 2 } }, config });
  await team.command('pause', { role: 'PM01' });
  const early = await team.json('start', 'feature', 'Early');
  await team.build('Early', { 'early.txt': 'e' });
  await team.becomes(early, 'waiting');
  expect((await team.cli(['merge', early.id])).stdout).toMatch(/-SYSTEM-to-PM01 is unfinished/);

  const [ready, other] = [await team.ready('Ready', { 'a.txt': 'a' }), await team.ready('Other', { 'b.txt': 'b' })];
  expect((await team.cli(['archive', ready.id])).stdout).toContain(`${ready.id} is not merged`);

  const builder = team.journal().findLast(({ type }) => type === 'branched').role;
  await team.role(builder).order({ set: { box: 'q' } });
  await expect.poll(async () => (await team.command('capture', { role: builder })).text).toContain('> q');
  await team.command('revise', { change: other.id, text: 'Again' });
  expect((await team.becomes(other, 'waiting')).waiting).toBe(`${builder} has unsent text in its input box`);
});
