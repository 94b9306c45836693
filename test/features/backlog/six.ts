import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { LIST, night } from './night.ts';

const line = (id: string, passes: boolean, more = '') =>
  `\t\t{ "id": "${id}", "title":"Item \\u0041${id}"${more},  "passes" : ${passes} }`;

const listWith = (...passing: string[]) =>
  `\ufeff{\r\n\t"version": 1.0,\r\n\t"features": [\r\n${[
    ['plain'],
    ['doomed'],
    ['dependant', ', "depends_on": ["doomed"]'],
    ['shaky'],
    ['last', ', "depends_on": ["shaky"]'],
    ['urgent', ', "priority": "P0"'],
  ]
    .map(([id, more]) => line(id, passing.includes(id), more))
    .join(',\r\n')}\r\n\t]\r\n}`;

/** Six items: one always fails its check though its agent marks it, one needs that one, and one passes at its second try. */
export function sixItems(isolation: string) {
  const team = night({ list: listWith(), isolation, check: 'test ! -e broken', files: { 'app.txt': 'start\n' } });
  const tried: string[] = [];
  const act = (item: string) => {
    const fails = item === 'doomed' || (item === 'shaky' && !tried.includes(item));
    tried.push(item);
    team.edit('DEV01', {
      [`src/${item}.txt`]: item,
      'app.txt': `${team.read('app.txt', 'DEV01')}${item}\n`,
      ...(fails && { broken: '' }),
      ...(item !== 'urgent' && {
        [LIST]: JSON.stringify(
          JSON.parse(listWith('plain', 'doomed', 'dependant', 'shaky', 'last', 'urgent').slice(1)),
        ),
      }),
    });
    return { verdict: 'pass', body: `# Done\n\n## Files\n\nSome.\n\n## Handover\n\nMind the ${item} part.` };
  };

  const verify = async (result) => {
    const passing = ['urgent', 'plain', 'shaky', 'last'];
    expect(result.exitCode, result.stderr).toBe(1);
    expect(tried).toEqual(['urgent', 'plain', 'doomed', 'doomed', 'shaky', 'shaky', 'last']);
    expect(team.read(LIST)).toBe(listWith(...passing));
    expect(team.subjects()).toEqual(passing.map((id) => `Item A${id} (${id})`));
    expect(team.git('show', '--format=', '--name-only', 'HEAD~1').split('\n')).toEqual([
      'app.txt',
      LIST,
      'progress.txt',
      'src/shaky.txt',
    ]);
    expect(team.read('app.txt')).toBe(`start\n${passing.join('\n')}\n`);
    expect(team.dirt()).toBe('');
    expect(team.git('branch', '--format=%(refname:short)')).toBe('main');
    const progress = team.read('progress.txt');
    expect(progress.match(/^Outcome: \w+/gm)?.map((it) => it.slice(9))).toEqual(
      tried.map((_, index) => ([2, 3, 4].includes(index) ? 'failed' : 'passed')),
    );
    expect(progress).toContain('> Mind the last part.');

    const { items } = await team.json('backlog');
    const doomed = items.find(({ id }) => id === 'doomed');
    expect(doomed).toMatchObject({ state: 'failed', tries: 2, reason: expect.stringContaining('test ! -e broken') });
    expect(items.find(({ id }) => id === 'dependant')).toMatchObject({ state: 'waiting', tries: 0 });
    const tries = (await team.json('changes', '--all')).filter(({ item }) => item === 'doomed');
    expect(tries.map(({ state }) => state)).toEqual(['failed', 'failed']);
    expect(await team.json('changes')).toEqual([]);
    const failures = (await team.json('inbox')).filter(({ kind }) => kind === 'failed');
    expect(failures.map(({ title }) => title)).toEqual(['Item Adoomed has failed']);
    expect(result.stdout).toContain(`git cherry-pick -n ${doomed.ref}`);
    team.git('switch', '-qc', 'rescue', 'HEAD~2');
    team.git('cherry-pick', '-n', doomed.ref);
    expect(team.read('app.txt')).toBe('start\nurgent\nplain\ndoomed\n');
    expect(existsSync(join(team.root, 'broken'))).toBe(true);
  };
  return { team, act, verify };
}
