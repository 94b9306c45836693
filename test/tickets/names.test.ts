import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { broadcastRecipients, isBroadcast, isPerson, rolesFor } from '../../src/tickets/address.ts';
import { scratch } from '../support/scratch.ts';
import { front, read, TEAM } from './workspace.ts';

describe('addresses', () => {
  test.each([
    ['DEV01', ['DEV01', 'DEV02'], ['DEV01']],
    ['DEV-01', ['DEV01', 'DEV02'], ['DEV01']],
    ['dev01', ['DEV-01', 'DEV02'], ['DEV-01']],
    ['DEV', ['DEV01', 'DEVOPS', 'DEV02'], ['DEV01', 'DEV02']],
    ['DEV', ['DEV01', 'DEV'], ['DEV']],
    ['DEV', ['DEVOPS', 'DEVOPS01'], []],
    ['BUILDER.D1', ['BUILDER'], ['BUILDER']],
  ])('%s among %j means %j', (address, roles, meant) => {
    expect(rolesFor(address, roles)).toEqual(meant);
  });

  test('the person and the whole team have two names each', () => {
    expect(['ADMIN', 'ADMIN01', 'admin-01', 'ADMIN02'].map(isPerson)).toEqual([true, true, true, false]);
    expect(['ALL', 'team', 'TEAM01'].map(isBroadcast)).toEqual([true, true, false]);
    expect(broadcastRecipients('DEV-01', TEAM)).toEqual(['PM01', 'DEV02', 'QA01']);
  });
});

describe('names', () => {
  const ROLES = ['PM01', 'DEV01', 'QA01', 'LEAD-QA', 'BUILDER'];

  test.each([
    ['TASK-20260105-001-PM01-to-DEV01.md', '001', 'PM01', 'DEV01'],
    ['TASK-20260105-1000-PM01-to-DEV01-2.md', '1000', 'PM01', 'DEV01'],
    ['REPORT-20260105-004-DEV-to-PM.md', '004', 'DEV', 'PM'],
    ['TASK-20260105-007-PM-to-DEV-add-link-to-footer.md', '007', 'PM', 'DEV'],
    ['TASK-20260105-007-DEV01-to-PM01-FINAL.md', '007', 'DEV01', 'PM01'],
    ['TASK-20260105-007-PM01-to-DEV01-登录限流.md', '007', 'PM01', 'DEV01'],
    ['TASK-20260105-008-PHASE2-DEV01-to-PM01.md', '008', 'DEV01', 'PM01'],
    ['TASK-20260105-008-FINAL-PM-to-ADMIN.md', '008', 'PM', 'ADMIN'],
    ['TASK-20260105-009-LEAD-QA-to-PM-01.md', '009', 'LEAD-QA', 'PM-01'],
    ['TASK-20260105-009-PM-01-to-LEAD-QA-smoke.md', '009', 'PM-01', 'LEAD-QA'],
    ['TASK-20260105-009-PM01-to-BUILDER.D1.md', '009', 'PM01', 'BUILDER.D1'],
    ['TASK-20260105-ID012-PM01-to-DEV01.md', 'ID012', 'PM01', 'DEV01'],
    ['TASK-20260105-Z03-PM01-to-DEV01.md', 'Z03', 'PM01', 'DEV01'],
    ['TASK-20260105-014b-PM01-to-DEV01.md', '014b', 'PM01', 'DEV01'],
    ['TASK-2026-1-5-001-PM01-to-DEV01.md', '001', 'PM01', 'DEV01'],
    ['TASK-2026-01-05-001-PM01-to-DEV01.md', '001', 'PM01', 'DEV01'],
    ['task-20260105-1-pm01-TO-dev01.MD', '1', 'pm01', 'dev01'],
  ])('%s is read, whatever its front matter says', (name, seq, from, to) => {
    const { entries, misses } = read({ [name]: front('sender: QA01\nrecipient: ADMIN') }, ROLES);
    expect(entries).toMatchObject([{ id: name.slice(0, -3), ticket: { date: '20260105', seq, from, to } }]);
    expect(misses).toEqual([]);
  });

  test.each([
    'ISSUE-20260105-001-QA.md',
    'REVIEW-20260105-002-QA-on-login.md',
    'REVIEW-20260105-003-QA-on-go-to-cart.md',
  ])('%s is a note to nobody', (name) => {
    const { entries, misses } = read({ [name]: '# Slow' });
    expect(entries).toMatchObject([{ kind: 'note', ticket: { from: 'QA', to: '' } }]);
    expect(misses).toEqual([]);
  });

  test('a name that is only an identifier is routed by its front matter', () => {
    const [task, report] = [`TASK-${'3fa9'.repeat(8)}`, `REPORT-${'77c1'.repeat(8)}`];
    const { entry } = read({
      [`${task}.md`]: front('sender: PM01\nrecipient: DEV01\ncreated_at: 2026-01-05T09:00:00Z'),
      [`${report}.md`]: front(`sender: DEV01\nrecipient: PM01\nsubject_ref: ${task}\nresult: done`),
    });
    expect(entry(task)).toMatchObject({ state: 'done', ticket: { from: 'PM01', to: 'DEV01', date: '20260105' } });
  });

  test('with no team, the plain names say who the roles are', () => {
    const names = ['@001-PM-to-LEAD-QA', '@001-LEAD-QA-to-PM', '@002-PM-to-DEV', '@002-PART2-DEV-to-PM-fix-to-do'];
    const { listing, entry } = read(Object.fromEntries(names.map((name) => [`${name}.md`, '# A'])), []);
    expect(listing.roles).toEqual(['PM', 'DEV', 'LEAD-QA']);
    expect(names.map((name) => entry(name).ticket).map(({ from, to }) => `${from} ${to}`)).toEqual([
      'PM LEAD-QA',
      'LEAD-QA PM',
      'PM DEV',
      'DEV PM',
    ]);
  });

  test("editors' files, temporary files and other documents are nothing", () => {
    const name = '@001-PM01-to-DEV01.md';
    const others = ['README.md', 'TASK-YYYYMMDD-NNN-PM01-to-DEV01.md', 'how-to-deploy.md', '.DS_Store'];
    const files = [`.${name}.swp`, `${name}~`, `#${name}#`, `.#${name}`, `${name}.tmp.41`, `${name}.orig`, ...others];
    expect(read(Object.fromEntries(files.map((file) => [file, '# A'])))).toMatchObject({ entries: [], misses: [] });
  });
});

describe('near misses', () => {
  const RIGHT = 'TASK-20260105-001-PM01-to-DEV01.md';

  test.each([
    ['@001-PM01-to-DVE01.md', 'there is no role DVE01', true],
    ['@001-PM01-to-DEV1.md', 'there is no role DEV1', true],
    ['@001-PM01-to-DEV03.md', 'there is no role DEV03', false],
    ['@001-PM01-to-DEV-03.md', 'there is no role DEV-03', false],
    ['@001-PM01-to-DEV01.txt', 'does not end in .md', true],
    ['@001-PM01-to-DEV01', 'does not end in .md', true],
    ['@001-PM01 to DEV01.md', 'a space', true],
    ['@001-PM01-to-DEV01\x1b.md', 'control character', true],
    ['@001-PM01-to-DEV01;.md', 'shell', true],
    ['@001-PM01-DEV01.md', 'SENDER-to-RECIPIENT', true],
    ['TASK_20260105_001_PM01_to_DEV01.md', 'the name is not', true],
    ['TSAK-20260105-001-PM01-to-DEV01.md', 'the name is not', true],
    ['DRAFT-20260105-001-PM01-to-DEV01.md', 'the name is not', false],
    ['TASK-20260105-PM01-to-DEV01.md', 'the name is not', false],
    ['tasks/old/@001-PM01-to-DEV01.md', 'old/ is not a folder', false],
    ['./@001-PM01-to-DEV01.md', 'ai_team/ is not a folder', false],
  ])('%j has a cause and a likely name', (name, cause, certain) => {
    const { misses } = read({ [name]: '# A' });
    expect(misses).toMatchObject([{ cause: expect.stringContaining(cause), name: RIGHT, certain, from: 'PM01' }]);
  });

  test('the recipient is never taken for the writer', () => {
    expect(read({ '@001-to-DEV01.md': '# A' }).misses).toMatchObject([{ from: null, likely: null }]);
  });

  test('an impossible date is never mended unseen', () => {
    expect(read({ 'TASK-20263101-001-PM01-to-DEV01.md': '# A' }).misses).toMatchObject([
      { cause: '20263101 is not a date', name: 'TASK-20260131-001-PM01-to-DEV01.md', certain: false },
    ]);
  });

  test('a file that only its front matter addresses is not passed over', () => {
    expect(read({ 'fix-login.md': front('from: PM01\nto: DEV01') }).misses).toMatchObject([
      { name: expect.stringMatching(/^TASK-\d{8}-001-PM01-to-DEV01.md$/), certain: false, from: 'PM01' },
    ]);
  });

  test('a file over 1 MB, a pipe and a link out of the project are not read', () => {
    const { root, workspace, again } = read({
      '@001-PM01-to-DEV01.md': 'a'.repeat(2 ** 20 + 1),
      '@005-PM01-to-DEV01.md': 'a'.repeat(2 ** 20),
      './notes/inside.md': '# Inside',
    });
    const path = (seq: string) => join(workspace.tasks, `TASK-20260105-${seq}-PM01-to-DEV01.md`);
    execaSync('mkfifo', [path('002')]);
    symlinkSync(join(scratch({ 'outside.md': '# Outside' }), 'outside.md'), path('003'));
    symlinkSync(join(root, 'ai_team/notes/inside.md'), path('004'));

    const { misses, entries } = again();
    expect(misses.map(({ cause }) => cause)).toEqual([
      'it is larger than 1 MB',
      'it is not a regular file',
      'it is a link out of the project',
    ]);
    expect(entries.map(({ ticket }) => ticket.seq).sort()).toEqual(['004', '005']);
  });
});
