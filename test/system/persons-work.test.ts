import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { LIST, night } from '../features/backlog/night.ts';
import { clean, initRepository, lines, writeHook } from '../git/repository.ts';
import { writeFiles } from '../support/scratch.ts';
import { until } from '../support/wait.ts';

type Night = ReturnType<typeof night>;

const ONCE = ['run', '--max-attempts', '1'];

/** A shell command that stays until the test lets it go. */
function gate({ tmp }: Night) {
  const [reached, open] = [join(tmp, 'reached'), join(tmp, 'open')];
  return {
    command: `touch ${reached}; until [ -e ${open} ]; do sleep 0.05; done`,
    reached: () =>
      until(
        () => existsSync(reached),
        () => 'the gate',
      ),
    open: () => writeFileSync(open, ''),
  };
}

/** The person's `git commit -a`, whose editor runs this command and then writes the subject "Mine". */
function commitInEditor(team: Night, command: string) {
  const identity = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com'];
  const env = { ...team.env, GIT_EDITOR: `${command}; echo Mine >` };
  return execa('git', [...identity, 'commit', '-a'], { cwd: team.root, env, extendEnv: false });
}

/** Runs the list once, with a role that writes these files and gives this verdict. */
function build(team: Night, files: Record<string, string>, verdict = 'pass', more = () => {}) {
  return team.work(team.cli(ONCE), () => {
    team.edit('DEV01', files);
    more();
    return { verdict };
  });
}

describe('a team that is stopped', () => {
  const withoutServer = async (team: Night, stop: () => Promise<unknown>) => {
    const config = team.read('.agentteamrc');
    writeFiles(team.root, { '.agentteamrc': 'roles: { DEV01: { agnet: claude } }' });
    await team.killServer();
    await stop();
    writeFiles(team.root, { '.agentteamrc': config });
  };
  const withoutHost = async (team: Night, meanwhile: string | null) => {
    const config = team.read('.agentteamrc');
    await team.killHost();
    if (meanwhile === null) rmSync(join(team.root, '.agentteamrc'));
    else writeFiles(team.root, { '.agentteamrc': meanwhile });
    await team.json('down');
    writeFiles(team.root, { '.agentteamrc': config });
  };
  const endHost = async (team: Night) => {
    const pid = team.hostPid();
    process.kill(pid, 'SIGTERM');
    await expect.poll(() => isRunning(pid)).toBe(false);
  };
  const atWork = async () => {
    const files = { 'app.txt': lines(), 'notes.txt': 'notes\n', '.gitignore': '.agentteamrc\n' };
    const team = night({ list: ['a'], files, roles: { DEV01: { owns: ['app.txt', 'notes.txt'] } } });
    await team.json(...ONCE, '--detach');
    const task = await team.ticketBoard.given('build: a');
    team.edit('DEV01', { 'app.txt': lines({ 1: 'role' }), 'stray.txt': 'role' });
    return { team, task };
  };

  test.each([
    ['`down` with no server', (team: Night) => withoutServer(team, () => team.json('down'))],
    ['a signal with no server', (team: Night) => withoutServer(team, () => endHost(team))],
    ['`down` after a kill of the host', (team: Night) => team.killHost().then(() => team.json('down'))],
    ['`down` with no host and a broken config', (team: Night) => withoutHost(team, 'bogus: 1')],
    ['`down` with no host and no config', (team: Night) => withoutHost(team, null)],
  ])('by %s takes none of the edits that follow', async (_, stop) => {
    const { team, task } = await atWork();
    await stop(team);
    writeFiles(team.root, { 'notes.txt': 'mine\n', 'app.txt': lines({ 1: 'role', 18: 'mine' }) });
    await team.json('up');
    await team.json('cancel', task.thread);
    await team.cli(ONCE);

    expect([team.read('notes.txt'), team.read('app.txt')]).toEqual(['mine\n', lines({ 18: 'mine' })]);
    expect(existsSync(join(team.root, 'stray.txt'))).toBe(false);
    expect(team.events('notice').map(({ text }) => text)).toContainEqual(
      expect.stringMatching(/DEV01 does not own.*: stray.txt\./),
    );
  });

  test("counts what a role's program writes as it ends as the role's", async () => {
    const { team, task } = await atWork();
    const [script, ready] = [join(team.tmp, 'late.sh'), join(team.tmp, 'ready')];
    // The pause puts the write after a checkpoint that does not wait for it.
    writeFileSync(
      script,
      `trap 'trap "" HUP TERM; sleep 0.5; echo late > late.txt; exit' HUP TERM; : > ${ready}; while :; do sleep 0.05; done`,
    );
    await team.role('DEV01').run(`sh ${script} >/dev/null 2>&1 &`);
    await expect.poll(() => existsSync(ready)).toBe(true);
    await team.json('down');
    expect(team.read('late.txt')).toBe('late\n');
    expect((await team.cli(['diff', task.id])).stdout).toContain('+late');
  });

  test('by a key says so if it can take no checkpoint', async () => {
    const { team } = await atWork();
    const screen = await team.attach();
    await screen.waitFor('DEV01');
    writeFiles(team.root, { '.git/config': '[broken' });
    screen.type('\x02Q');
    await screen.waitFor('Stop the team?');
    screen.type('y');
    await screen.waitFor("may count as a role's work");
  });

  test('says so if it can take no checkpoint, and takes it when asked again', async () => {
    const { team } = await atWork();
    await team.killHost();
    const gitConfig = team.read('.git/config');
    writeFiles(team.root, { '.git/config': '[broken' });
    const { exitCode, stdout } = await team.cli(['down']);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/may count as a role's.*agentteam down/s)]);

    writeFiles(team.root, { '.git/config': gitConfig });
    expect(await team.json('down')).toEqual({ stopped: false });
    expect(team.events('checkpoint').at(-1)).not.toHaveProperty('ticket');
  });
});

describe.each(['shared', 'worktree'])('with isolation: %s', (isolation) => {
  const files = { 'app.txt': lines(), 'notes.txt': 'notes\n' };

  test.each(['cancelled', 'finished'])('edits made while the team is down outlast an item that is %s', async (end) => {
    const team = night({ list: ['a'], isolation, files });
    await team.json(...ONCE, '--detach');
    const task = await team.ticketBoard.given('build: a');
    team.edit('DEV01', { 'app.txt': lines({ 1: 'role' }), 'role.txt': 'role' });
    await team.json('down');
    const mine = { 'notes.txt': 'mine\n', 'new/mine.txt': 'mine' };
    writeFiles(team.root, mine);
    if (isolation === 'shared') writeFiles(team.root, { 'app.txt': lines({ 1: 'role', 18: 'mine' }) });
    if (end === 'finished') team.ticketBoard.reply(task);
    else {
      await team.json('up');
      await team.json('cancel', task.thread);
    }
    await team.cli(ONCE);

    const role = end === 'finished' ? { 1: 'role' } : {};
    for (const [path, text] of Object.entries(mine)) expect(team.read(path)).toBe(text);
    expect(team.read('app.txt')).toBe(lines({ ...role, ...(isolation === 'shared' && { 18: 'mine' }) }));
    expect(existsSync(join(team.root, 'role.txt'))).toBe(end === 'finished');
    expect(`${team.git('show', 'HEAD:app.txt')}\n`).toBe(lines(role));
    expect(team.git('log', '-p', 'main', '--', '.', ':!ai_team')).not.toContain('mine');
  });

  test.each(['pass', 'fail'])('work beside the project is left alone by an item that ends in %s', async (verdict) => {
    const team = night({ list: ['a'], isolation, files, nested: true });
    await build(team, { 'app.txt': 'role' }, verdict, () => {
      writeFiles(team.base, { 'b/done.txt': 'mine' });
      team.git('add', 'b');
      team.git('commit', '-qm', 'Mine');
      writeFiles(team.base, { 'b/lib.txt': 'mine', 'b/new.txt': 'mine' });
    });
    expect(team.subjects()).toEqual(verdict === 'pass' ? ['Mine', 'a (a)'] : ['Mine']);
    expect(team.git('status', '--porcelain', 'b', 'a/app.txt')).toBe(' M b/lib.txt\n?? b/new.txt');
    expect(team.read('../b/done.txt')).toBe('mine');
  });

  test.each([0, 1])('a line saved while a hook runs stays uncommitted, if the hook exits with %i', async (code) => {
    const team = night({ list: ['a'], isolation, files });
    const slow = gate(team);
    writeHook(team.root, 'pre-commit', `${slow.command}; git add -u; exit ${code}`);
    const run = build(team, { 'app.txt': lines({ 1: 'role' }) });
    await slow.reached();
    writeFiles(team.root, { 'app.txt': team.read('app.txt').replace('line 18', 'mine') });
    writeFiles(team.root, { [LIST]: team.read(LIST).replace(/]$/, ',{"title":"Later","status":"deferred"}]') });
    slow.open();
    await run;
    const landed = code === 0 && isolation === 'shared';
    expect(team.read('app.txt')).toBe(lines({ ...(landed && { 1: 'role' }), 18: 'mine' }));
    expect(team.git('show', 'HEAD:app.txt')).not.toContain('mine');
    const { items } = await team.json('backlog');
    expect(items.map(({ state }) => state)).toEqual([landed ? 'passed' : ['parked', 'failed'][code], 'skipped']);
    if (!landed) expect(team.git('show', `${items[0].ref}:app.txt`)).toContain('role');
  });

  test.each([
    ['fail', 'backend/.gitignore', '.env\n*.sqlite\n'],
    ['pass', '.gitignore', 'backend/.env\nbackend/*.sqlite\n'],
  ])('ignored files outlast the renaming of their folder, at a %s', async (verdict, rules, text) => {
    const team = night({ list: ['a'], isolation, files: { 'backend/app.js': 'app', [rules]: text } });
    writeFiles(team.root, { 'backend/.env': 'secret', 'backend/db.sqlite': 'rows' });
    await build(team, {}, verdict, () => team.gitAs('DEV01', 'mv', 'backend', 'server'));
    const folder = verdict === 'pass' && isolation === 'shared' ? 'server' : 'backend';
    expect([team.read(`${folder}/.env`), team.read(`${folder}/db.sqlite`)]).toEqual(['secret', 'rows']);
    expect(team.git('ls-files')).not.toMatch(/\.env|sqlite/);
    expect(team.git('ls-files')).toContain(verdict === 'pass' ? 'server/app.js' : 'backend/app.js');
  });

  test('a run waits for a `git commit -a` that is open in an editor, and the next commit keeps the item', async () => {
    const team = night({ list: ['a'], isolation, files });
    const editor = gate(team);
    let commit: Promise<unknown> | undefined;
    const run = team.work(team.cli(ONCE), async () => {
      writeFiles(team.root, { 'notes.txt': 'mine\n' });
      commit = commitInEditor(team, editor.command);
      await editor.reached();
      team.edit('DEV01', { 'app.txt': 'role' });
      return { verdict: 'pass' };
    });
    await team.waitForNotice('The run is waiting. Another git command');
    editor.open();
    await commit;
    expect((await run).exitCode).toBe(0);
    expect([team.subjects(), team.dirt(), team.git('show', 'HEAD:app.txt')]).toEqual([['Mine', 'a (a)'], '', 'role']);
  });

  test('the files of a folder in which a role ran `git init` are committed', async () => {
    const team = night({ list: ['a'], isolation, check: 'test -e web/app.js' });
    await build(team, { 'web/app.js': 'app' }, 'pass', () => initRepository(join(team.folderOf('DEV01'), 'web')));
    expect([team.git('show', 'HEAD:web/app.js'), team.read('web/app.js'), team.dirt()]).toEqual(['app', 'app', '']);
  });

  test.each(['tidy', 'broken'])('a tree that a hook has made %s is checked again', async (word) => {
    const team = night({ list: ['a'], isolation, files, check: '! grep broken app.txt' });
    writeHook(team.root, 'pre-commit', `echo ${word} >> app.txt; git add app.txt`);
    const { stdout } = await build(team, { 'app.txt': 'role\n' });
    expect(team.read('app.txt')).toBe(word === 'tidy' ? 'role\ntidy\n' : lines());
    expect(team.git('status', '--porcelain', 'app.txt')).toBe('');
    if (word === 'broken') expect(stdout).toContain('The commit differs in app.txt from what was checked');
    if (isolation === 'shared') expect(team.git('worktree', 'list')).not.toContain('landing');
  });
});

test('in worktrees, an item is checked again together with what the person committed meanwhile', async () => {
  const team = night({ list: ['a'], isolation: 'worktree', check: '! test -e role.txt -a -e mine.txt' });
  const { stdout } = await build(team, { 'role.txt': '' }, 'pass', () => {
    writeFiles(team.root, { 'mine.txt': '' });
    team.git('add', 'mine.txt');
    team.git('commit', '-qm', 'Mine');
  });
  expect(stdout).toContain('The commit differs in mine.txt');
  expect(team.subjects()).toEqual(['Mine']);
});

test("in worktrees, a step is checked again together with a colleague's that finished first", async () => {
  const check = '! test -e DEV01.txt -a -e DEV02.txt';
  const steps = ['DEV01', 'DEV02'].map((role) => ({ id: role.toLowerCase(), role, needs: [] }));
  const roles = { DEV01: { check }, DEV02: { check } };
  const team = night({ list: ['a'], isolation: 'worktree', roles, config: { workflows: { feature: { steps } } } });
  await team.json(...ONCE, '--detach');
  const tasks = [await team.ticketBoard.given('dev01: a'), await team.ticketBoard.given('dev02: a')];
  for (const [index, task] of tasks.entries()) {
    team.edit(task.holder, { [`${task.holder}.txt`]: '' });
    team.ticketBoard.reply(task);
    await team.waitForEvents('checked', index + 1);
  }
  expect(team.events('checked').map(({ passed }) => passed)).toEqual([true, false]);
  expect(team.events('committed')).toHaveLength(1);
});

test("a failing item takes back its role's commits, and not the person's", async () => {
  const team = night({ list: ['a'] });
  const { stdout } = await build(team, { 'role.txt': '', 'mine.txt': 'mine' }, 'fail', () => {
    team.gitAs('DEV01', 'add', 'role.txt');
    team.gitAs('DEV01', 'commit', '-qm', 'By the role');
    team.git('add', 'mine.txt');
    team.git('commit', '-qm', 'Mine');
    team.gitAs('DEV01', 'commit', '-q', '--amend', '-m', 'Mine, amended');
  });
  expect(team.subjects()).toEqual(['By the role', 'Mine, amended', 'Roll back commits made during a']);
  expect([team.git('diff', '--name-only', 'HEAD~3'), team.dirt()]).toEqual(['mine.txt', '?? progress.txt']);
  expect(stdout).toContain('are left as they are, with what they hold of mine.txt');
});

test("edits made while a run is stopped are the person's, and a file that cannot be untangled is named", async () => {
  const team = night({ list: ['a', 'b'] });
  await team.json(...ONCE, '--detach');
  const task = await team.ticketBoard.given('build: a');
  team.edit('DEV01', { 'both.txt': 'role\n', 'role.txt': '' });
  await team.json('run', '--stop');
  await team.waitForCheckpoints(2);
  writeFiles(team.root, { 'both.txt': 'mine\n', 'mine.txt': '' });
  await team.json('cancel', task.thread);
  expect((await team.cli(ONCE)).stdout).toContain('a was not rolled back in both.txt');
  expect([team.read('both.txt'), team.dirt()]).toEqual(['mine\n', '?? both.txt\n?? mine.txt\n?? progress.txt']);
});

test("an item that passed only thanks to the person's uncommitted file does not land", async () => {
  const team = night({
    list: ['a'],
    check: 'test -e tools/run && test -e mine.txt',
    files: { '.gitignore': 'tools/\n' },
  });
  writeFiles(team.root, { 'tools/run': '' });
  await team.json(...ONCE, '--detach');
  const task = await team.ticketBoard.given('build: a');
  team.edit('DEV01', { 'role.txt': '' });
  await team.json('down');
  writeFiles(team.root, { 'mine.txt': '' });
  team.ticketBoard.reply(task);
  expect((await team.cli(ONCE)).stdout).toContain('The commit differs in mine.txt');
  expect([team.subjects(), team.dirt(), team.read('tools/run')]).toEqual([[], '?? mine.txt\n?? progress.txt', '']);
});

test.each(['shared', 'worktree'])(
  'an item whose tickets git took is rolled back, and stays closed when they return (%s)',
  async (isolation) => {
    const team = night({ list: ['a', 'b'], isolation, limits: { park_after: '1s' } });
    const run = team.cli(ONCE);
    const task = await team.ticketBoard.given('build: a');
    team.edit('DEV01', { 'a.txt': 'role' });
    team.git('stash', '-u', '--', 'ai_team/tasks');
    const next = await team.ticketBoard.given('build: b');
    team.git('stash', 'pop');
    team.ticketBoard.reply(next);
    expect((await run).stdout).toContain('a is parked. Its tickets were deleted');
    const { items } = await team.json('backlog');
    expect(items.map(({ state }) => state)).toEqual(['parked', 'passed']);
    expect([team.git('show', `${items[0].ref}:a.txt`), team.dirt()]).toEqual(['role', '']);
    expect([task.id, task.thread].map((id) => team.ticketBoard.entry(id).state)).toEqual(['cancelled', 'cancelled']);
  },
);

test("a thread's branch is checked again together with what the person committed meanwhile", async () => {
  const team = night({ list: [], isolation: 'worktree', check: '! test -e role.txt -a -e mine.txt' });
  await team.json('up');
  const task = team.drop('ADMIN', 'DEV01', 'Add a file');
  await team.waitForReceipt(task);
  team.edit('DEV01', { 'role.txt': '' });
  team.answer(task);
  await team.reaches(task, 'done');
  writeFiles(team.root, { 'mine.txt': '' });
  team.git('add', 'mine.txt');
  team.git('commit', '-qm', 'Mine');
  expect((await team.cli(['merge', task.id])).stderr).toContain('together with your branch');
  expect(team.subjects()).toEqual(['Mine']);
  expect((await team.json('merge', task.id, '--accept')).files).toEqual([{ path: 'role.txt', status: 'added' }]);
});

test("a role's marks do not count because `git clean` has taken the logs", async () => {
  const team = night({ list: ['a', 'b'] });
  await team.work(team.cli([...ONCE, '--max-items', '1']), () => {
    clean(team.git, '-fdxq', 'ai_team/patrol_logs');
    team.edit('DEV01', { [LIST]: team.read(LIST).replaceAll('false', 'true') });
    return { verdict: 'pass' };
  });
  expect(JSON.parse(team.git('show', `HEAD:${LIST}`)).map(({ passes }) => passes)).toEqual([true, false]);
});

describe.each(['shared', 'worktree'])('with a committed workspace and isolation: %s', (isolation) => {
  const files = { 'ai_team/rules.md': 'Be brief.\n', 'ai_team/team_workspace/plan.md': 'plan\n' };

  test.each([
    { verdict: 'pass', commits: false },
    { verdict: 'pass', commits: true },
    { verdict: 'fail', commits: false },
    { verdict: 'fail', commits: true },
  ])('an item leaves it whole: %j', async ({ verdict, commits }) => {
    const team = night({ list: ['a'], isolation, files });
    writeFiles(team.root, { 'ai_team/team_workspace/plan.md': 'my plan\n', 'ai_team/team_workspace/new.md': 'new\n' });
    await build(team, { 'role.txt': 'role' }, verdict, () => {
      if (!commits) return;
      team.gitAs('DEV01', 'add', '-A');
      team.gitAs('DEV01', 'commit', '-qm', 'By the role');
    });

    const names = ['rules.md', 'team_workspace/plan.md', 'team_workspace/new.md'];
    expect(names.map((name) => team.read(`ai_team/${name}`))).toEqual(['Be brief.\n', 'my plan\n', 'new\n']);
    expect(team.git('show', 'HEAD:ai_team/rules.md')).toBe('Be brief.');
    const [item] = (await team.json('backlog')).items;
    expect(existsSync(join(team.root, 'role.txt'))).toBe(verdict === 'pass');
    // This is the commit that the person is told to cherry-pick.
    if (verdict === 'fail') expect(team.git('diff', '--name-only', `${item.ref}^`, item.ref)).toBe('role.txt');
    expect((await team.json('tickets', '--all')).length).toBeGreaterThanOrEqual(3);
  });
});

test('an item whose repair git took is parked, and the run goes on', async () => {
  const team = night({
    list: ['a', 'b'],
    check: 'test ! -e bad.txt',
    limits: { park_after: '1s', stall: '3s', rounds: 2 },
  });
  const run = team.cli(ONCE);
  const task = await team.ticketBoard.given('build: a');
  team.edit('DEV01', { 'bad.txt': 'role' });
  team.ticketBoard.reply(task);
  const repair = await team.ticketBoard.given('Repair');
  rmSync(repair.ticket.path);
  team.ticketBoard.reply(await team.ticketBoard.given('build: b'));
  expect((await run).stdout).toMatch(/a is parked.*its repair is missing/);
  expect(team.subjects()).toEqual(['b (b)']);
});

test.each(['as it was', 'edited again'])(
  'a rollback that waited for a commit leaves what that commit holds (%s)',
  async (since) => {
    const team = night({ list: ['a'], files: { 'app.txt': lines(), 'lib.txt': lines() } });
    const editor = gate(team);
    const committed = lines({ 1: 'role', 18: 'mine' });
    const last = since === 'as it was' ? committed : lines({ 1: 'role', 9: 'more', 18: 'mine' });
    let commit: Promise<unknown> | undefined;
    const run = team.work(team.cli(ONCE), async () => {
      writeFiles(team.root, { 'app.txt': committed });
      commit = commitInEditor(team, editor.command);
      await editor.reached();
      team.edit('DEV01', { 'app.txt': last, 'lib.txt': 'role' });
      return { verdict: 'fail' };
    });
    await team.waitForNotice('The run is waiting. Another git command');
    editor.open();
    await commit;
    const { stdout } = await run;

    expect([team.read('app.txt'), team.read('lib.txt'), team.subjects()]).toEqual([last, lines(), ['Mine']]);
    expect(stdout).toContain('left as they are, with what they hold of app.txt.');
    expect(stdout.includes('was not rolled back in app.txt')).toBe(since === 'edited again');
  },
);
