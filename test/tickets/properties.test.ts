import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { summarize } from '../../src/api/tickets.ts';
import { buildBoard } from '../../src/board/board.ts';
import { History } from '../../src/board/history.ts';
import { FEATURES } from '../../src/features/all.ts';
import { localDate } from '../../src/support/time.ts';
import { canonical, isReserved } from '../../src/tickets/address.ts';
import { formatId, parseName } from '../../src/tickets/name.ts';
import { partiesOf } from '../../src/tickets/parties.ts';
import { front, read, TEAM } from './workspace.ts';

const seeded = (numRuns: number) => ({ seed: 20260105, numRuns });
const joined = (...pieces: string[]) =>
  fc.array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 3 })));

/** An empty workspace that each run of a property fills anew. */
function refillable() {
  const { workspace, again } = read({ 'README.md': '' });
  return (files: [string, string | Uint8Array][]) => {
    for (const file of readdirSync(workspace.tasks)) rmSync(join(workspace.tasks, file));
    for (const [name, content] of files) writeFileSync(join(workspace.tasks, name), content);
    return again();
  };
}

test('a name that we write parses back', () => {
  const role = fc.stringMatching(/^[A-Z]{2,6}(-[A-Z]{3})?(-?0[1-9])?$/).filter((id) => !/(^|-)TO(-|$)/.test(id));
  const team = fc.uniqueArray(
    role.filter((id) => !isReserved(id)),
    { minLength: 2, selector: canonical },
  );
  const day = fc.integer({ min: 0, max: 4e12 }).map(localDate);
  const seq = fc.integer({ min: 1, max: 99_999 }).map((number) => String(number).padStart(3, '0'));
  const property = fc.property(team, day, seq, fc.nat(), fc.nat(), fc.nat(12), (roles, date, seq, a, b, copy) => {
    const addresses = [...roles, 'ADMIN', 'SYSTEM', 'ALL'];
    const [from, to] = [a, b].map((index) => addresses[index % addresses.length]);
    const id = formatId({ date, seq, from, to }, copy);
    const { parts } = parseName(`${id}.md`);
    expect({ ...parts, ...partiesOf(parts, {}, roles) }).toMatchObject({ id, date, seq, from, to });
  });
  fc.assert(property, seeded(1000));
});

test('any name with any bytes is a ticket, a near miss or nothing, and a right name is always a ticket', () => {
  const RIGHT = 'TASK-20260105-001-PM01-to-DEV01';
  const start = fc.constantFrom('', 'TASK-', 'REPORT-20260105-', 'ISSUE-20260105-001-', 'TASK-20260105-001-PM01-');
  const name = fc
    .tuple(start, joined('-', '-to-', 'DEV01', 'PM', '001', '2026-1-5', '.', ' '), fc.constantFrom('.md', '.md', ''))
    .map(([head, middle, end]) => `${head}${middle.join('')}${end}`.replace(/[/\0]/g, ''))
    .filter((file) => !/^\.{0,2}$/.test(file));
  const keys = ['type', 'to', 'from', 'parent', 'depends_on', 'supersedes', 'in_reply_to', 'created', '__proto__'];
  const text = joined(...keys.map((key) => `\n${key}: `), '[', '{', '&a ', '*a', '!!set ', '001', '\n## Status: ');
  const bytes = fc.oneof(
    fc.uint8Array(),
    text.map((pieces) => `---${pieces.join('')}\n---\n`),
  );
  const fill = refillable();
  const property = fc.property(name, bytes, (file, content) => {
    const { listing, entries } = fill([
      [file, content],
      [`${RIGHT}.md`, Buffer.concat([Buffer.from(content), Buffer.from('text')])],
    ]);
    expect(listing.tickets.map(({ id }) => id)).toContain(RIGHT);
    expect(listing.tickets.length + listing.nearMisses.length).toBeLessThanOrEqual(2);
    for (const entry of entries) expect(summarize(entry, '/', new Map()).date).toMatch(/^\d{8}$/);
  });
  fc.assert(property, seeded(300));
});

test('the board does not depend on the order in which files are read, and its links never go in a circle', () => {
  const role = fc.constantFrom('ADMIN', 'PM01', 'DEV01', 'DEV');
  const number = fc.constantFrom('20260105-001', '20260105-002', '20260106-001');
  const name = fc
    .tuple(fc.constantFrom('TASK', 'TASK', 'REPORT'), number, role, role, fc.constantFrom('', '-2'))
    .map(([prefix, digits, from, to, tail]) => `${prefix}-${digits}-${from}-to-${to}${tail}.md`);
  const field = fc.oneof(
    fc.constantFrom('type: task', 'type: reply', 'verdict: question', 'status: failed', 'thread_key: a'),
    fc.constantFrom('created: 2026-01-05', 'created: 2026-01-05 09:00', 'created: 2026-01-04 12:00'),
    fc
      .tuple(fc.constantFrom('parent', 'depends_on', 'in_reply_to', 'supersedes', 'references'), number)
      .map(([key, value]) => `${key}: TASK-${value}`),
  );
  const text = fc.array(field, { maxLength: 3 }).map((fields) => front(fields.join('\n')));
  const files = fc.uniqueArray(fc.tuple(name, text, fc.nat()), { selector: ([file]) => file, minLength: 6 });
  const fill = refillable();
  const property = fc.property(files, (given) => {
    const { tickets } = fill(given).listing;
    const place = ({ id }) => given.find(([file]) => file === `${id}.md`)[2];
    const [board, shuffled] = [tickets, tickets.toSorted((a, b) => place(a) - place(b))].map((order) => [
      ...buildBoard({ features: FEATURES, tickets: order, history: new History([], FEATURES), roles: TEAM }).values(),
    ]);
    const plain = (entry) => summarize(entry, '/', new Map());
    expect(shuffled.map(plain)).toEqual(board.map(plain));
    for (const link of ['parent', 'replyTo', 'successor']) {
      for (const entry of board) expect(board.reduce((at) => at?.[link], entry) ?? null).toBeNull();
    }
  });
  fc.assert(property, seeded(100));
});
