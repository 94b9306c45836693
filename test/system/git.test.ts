import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitIn, initRepository } from '../git/repository.ts';
import { playingRoles, startInRepository } from '../git/team.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';
import { until } from '../support/wait.ts';

test('in a subfolder, a workflow sends back what is not owned, passes a failing test on, and merges', async () => {
  const steps = [
    { id: 'build', role: 'DEV01' },
    { id: 'test', role: 'QA01', on_fail: 'build', owns: ['test/**'] },
    { id: 'land', merge: true },
  ];
  const team = playingRoles(
    makeTeam({
      roles: { DEV01: { owns: ['src/**'] }, QA01: {} },
      config: { isolation: 'worktree', workflows: { feature: { steps } } },
      files: { 'src/a.ts': 'a' },
    }),
  );
  // The sandbox's HOME, and so the worktrees, are beside the project.
  writeFiles(team.base, { '.gitignore': '/*\n!/shop\n' });
  const git = initRepository(team.base);
  await team.json('up');
  const run = await team.command('start', { workflow: 'feature', title: 'Throttle' });

  const build = await team.handed('build');
  expect(team.folderOf('DEV01')).toMatch(/\/DEV01\/shop$/);
  team.edit('DEV01', { 'src/a.ts': 'built', 'README.md': 'not mine' });
  team.answer(build);
  const repair = await team.handed('owns');
  expect(repair.body).toContain('- `README.md`');
  rmSync(join(team.folderOf('DEV01'), 'README.md'));
  team.answer(repair);

  const failing = await team.handed('test:');
  expect(team.read('src/a.ts', 'QA01')).toBe('built');
  team.edit('QA01', { 'test/a.test.ts': 'fails', 'src/a.ts': 'patched by QA' });
  team.answer(failing, 'fail');
  const rebuild = await team.handed('build:');
  expect([team.read('test/a.test.ts', 'DEV01'), team.read('src/a.ts', 'DEV01')]).toEqual(['fails', 'built']);
  team.edit('DEV01', { 'src/a.ts': 'fixed' });
  team.answer(rebuild);
  const retest = await team.handed('test:');
  expect([team.read('src/a.ts', 'QA01'), team.read('src/a.ts')]).toEqual(['fixed', 'a']);
  team.answer(retest);

  await team.reaches(run, 'done');
  expect([team.read('src/a.ts'), team.read('test/a.test.ts')]).toEqual(['fixed', 'fails']);
  expect(git('log', '--format=%h', '--', 'shop/README.md')).toBe('');
  expect(git('show', `agentteam/tasks/shop-${failing.id}:shop/src/a.ts`)).toBe('patched by QA');
  expect((await team.command('diff', { ticket: run.id })).files.map(({ path }) => path)).toEqual([
    'src/a.ts',
    'test/a.test.ts',
  ]);
});

test('unfinished work is put aside for another task, comes back, and follows a reassignment', async () => {
  const team = await startInRepository({
    roles: ['DEV01', 'DEV02'],
    config: { isolation: 'worktree' },
    files: { 'a.txt': 'a' },
  });
  const first = team.drop('ADMIN', 'DEV01', 'First');
  await team.waitForReceipt(first);
  team.edit('DEV01', { 'half.txt': 'half\n' });
  const question = team.answer(first, 'question');
  const second = team.drop('ADMIN', 'DEV01', 'Second');
  await team.waitForReceipt(second);
  expect(existsSync(join(team.folderOf('DEV01'), 'half.txt'))).toBe(false);

  // The person is looking at the thread's branch, so it must not move.
  team.git('switch', `agentteam/${second.id}`);
  team.edit('DEV01', { 'a.txt': 'second' });
  team.answer(second);
  await team.waitForNotice('is checked out in');
  expect(team.git('show', 'HEAD:a.txt')).toBe('a');
  team.git('switch', 'main');
  await team.reaches(second, 'done');

  team.edit('DEV01', { 'idle.txt': 'no task' });
  await team.waitForReceipt(await team.command('reply', { ticket: question.id, body: 'Yes' }));
  expect([team.read('half.txt', 'DEV01'), team.read('a.txt', 'DEV01')]).toEqual(['half\n', 'a']);
  await team.waitForNotice('while it had no task');
  expect(team.git('show', `agentteam/tasks/${second.id}:idle.txt`)).toBe('no task');

  team.edit('DEV01', { 'half.txt': 'more\n' });
  const [moved] = await team.command('reassign', { what: first.id, to: 'DEV02' });
  await team.waitForReceipt(moved);
  expect(team.read('half.txt', 'DEV02')).toBe('more\n');
});

test('a role that can have no worktree stays down, and says why', async () => {
  const team = makeTeam({ roles: ['DEV01'], config: { isolation: 'worktree', setup: 'echo no network; exit 3' } });
  const causes = () => team.journal().flatMap(({ type, cause }) => (type === 'exited' ? [cause] : []));
  const restart = () => team.command('restart', { role: 'DEV01' }).catch(() => {});
  await team.json('up');
  await expect.poll(() => causes().at(-1)).toContain('is not in a git repository');
  const git = initRepository(team.root, { commit: false });
  await restart();
  await expect.poll(() => causes().at(-1)).toContain('Make a first commit');
  git('commit', '--allow-empty', '-m', 'First');
  await restart();
  await expect.poll(() => causes().at(-1)).toContain('failed: exit code 3. Its output is in ai_team/patrol_logs/setup');
});

test("in a shared checkout, edits beside the project, during a pause or with the team down stay the person's", async () => {
  const team = playingRoles(makeTeam({ roles: { DEV01: { owns: ['agent*'] } } }));
  writeFiles(team.base, { '.gitignore': '/*\n!/shop\n!/blog\n', 'blog/post.md': 'post' });
  initRepository(team.base);
  await team.json('up');
  const task = team.drop('ADMIN', 'DEV01', 'Work');
  await team.waitForReceipt(task);
  team.edit('DEV01', { agent1: '1', '../blog/post.md': 'by someone' });
  await team.command('pause');
  await team.waitForCheckpoints(2);
  writeFiles(team.root, { 'paused.txt': 'mine' });
  await team.command('resume');
  await team.waitForCheckpoints(3);
  team.edit('DEV01', { agent2: '2' });
  await team.json('down');
  writeFiles(team.root, { 'down.txt': 'mine' });
  await team.json('up');
  await team.role('DEV01').waitForPrompt('Resuming');
  team.edit('DEV01', { agent3: '3' });
  team.answer(task);
  await team.reaches(task, 'done');

  const { files, notes } = await team.json('undo', '001');
  expect(files.map(({ path }) => path)).toEqual(['agent1', 'agent2', 'agent3']);
  expect(notes.at(-1)).toContain(': ../blog/post.md.');
  expect(['paused.txt', 'down.txt', '../blog/post.md'].map((path) => team.read(path))).toEqual([
    'mine',
    'mine',
    'by someone',
  ]);
  expect(team.journal().filter(({ type, text }) => type === 'notice' && text.includes('own'))).toEqual([]);
});

test("only a task's checked files reach its thread, and only the thread reaches the person's branch", async () => {
  const library = scratch({ 'lib.txt': 'one' });
  initRepository(library);
  const team = playingRoles(
    makeTeam({
      roles: ['DEV01'],
      config: {
        isolation: 'worktree',
        copy: ['.env'],
        setup: 'git -c protocol.file.allow=always submodule update --init',
      },
      files: { '.gitignore': '.env\n', '.env': 'secret', 'a.txt': 'a' },
    }),
  );
  const git = initRepository(team.root);
  git('switch', '-c', 'experiment');
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'lib');
  git('commit', '-m', 'Experiment');
  git('switch', '--detach');
  await team.json('up');
  const task = team.drop('ADMIN', 'DEV01', 'Work');
  await team.waitForReceipt(task);
  team.edit('DEV01', { '.gitignore': '', 'a.txt': 'work', 'lib/lib.txt': 'two' });
  team.answer(task);
  const nested = await team.handed('submodules');
  team.edit('DEV01', { 'lib/lib.txt': 'one', 'trial.txt': 'trial' });
  // The agent commits a file and then deletes it.
  const its = gitIn(team.folderOf('DEV01'));
  its('add', 'trial.txt');
  its('commit', '-m', 'Trial');
  rmSync(join(team.folderOf('DEV01'), 'trial.txt'));
  team.answer(nested);
  await team.reaches(task, 'done');
  expect(git('diff', '--name-only', 'experiment', `agentteam/${task.id}`)).toBe('.gitignore\na.txt');

  const merge = () => team.command('merge', { ticket: task.id });
  await expect(merge()).rejects.toThrow('HEAD is detached');
  git('switch', 'main');
  await expect(merge()).rejects.toThrow('builds on commits that the current branch lacks');
  git('switch', 'experiment');
  await merge();
  expect(team.read('a.txt')).toBe('work');

  // With no task, a role starts on the person's newest commit, and what it changes then is kept aside.
  writeFiles(team.root, { 'a.txt': 'newest' });
  git('commit', '-am', 'Newest');
  await team.command('restart', { role: 'DEV01' });
  await team.waitForState('DEV01', 'idle');
  expect(team.read('a.txt', 'DEV01')).toBe('newest');
  await team.role('DEV01').order({ set: { mode: 'working' } });
  await team.waitForState('DEV01', 'working');
  team.edit('DEV01', { 'chat.txt': 'chat' });
  await team.role('DEV01').order({ set: { mode: 'idle' } });
  const { text } = await team.waitForNotice('while it had no task');
  expect(git('show', `${/agentteam\/\S+/.exec(text)[0]}:chat.txt`)).toBe('chat');
});

test('a task that is cancelled during its check is not committed, and a commit that the journal missed is found', async () => {
  const check = 'touch "$SCRIPT_DIR/checking"; until rm "$SCRIPT_DIR/go"; do sleep 0.05; done';
  const team = await startInRepository({ roles: { DEV01: { check } }, config: { isolation: 'worktree' } });
  const go = () => writeFiles(team.env.SCRIPT_DIR, { go: '' });
  const claim = async (title: string) => {
    const task = team.drop('ADMIN', 'DEV01', title);
    await team.waitForReceipt(task);
    team.edit('DEV01', { [title]: title });
    team.answer(task);
    return task;
  };
  // A check has no result if its role is told of the cancellation meanwhile.
  const checkEnds = ({ id }: { id: string }) =>
    until(
      () => team.journal().some(({ type, ticket }) => ['checked', 'recheck'].includes(type) && ticket === id),
      () => 'the check',
    );

  const first = await claim('first');
  await until(
    () => existsSync(join(team.env.SCRIPT_DIR, 'checking')),
    () => 'the check to begin',
  );
  await team.command('cancel', { ticket: first.id });
  go();
  await checkEnds(first);
  expect(team.git('rev-parse', `agentteam/${first.id}`)).toBe(team.git('rev-parse', 'main'));

  const second = await claim('second');
  go();
  await checkEnds(second);
  expect(team.git('show', `agentteam/tasks/${first.id}:first`)).toBe('first');
  await team.killHost();
  // As if the server had died just after it moved the thread's branch.
  const journal = team.journal();
  const kept = journal.slice(
    0,
    journal.findIndex(({ type }) => type === 'committed'),
  );
  writeFiles(team.root, {
    'ai_team/patrol_logs/journal.jsonl': kept.map((line) => `${JSON.stringify(line)}\n`).join(''),
  });
  go();
  await team.json('up');
  await team.reaches(second, 'done');
  expect(team.git('rev-list', '--count', `main..agentteam/${second.id}`)).toBe('1');
  expect((await team.command('undo', { ticket: second.id, dryRun: true })).files).toEqual([
    { path: 'second', status: 'deleted' },
  ]);
});
