import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { summarize } from '../../src/api/tickets.ts';
import { threadOf } from '../../src/board/entry.ts';
import { History } from '../../src/board/history.ts';
import { findTicket } from '../../src/board/lookup.ts';
import { WorkingSet } from '../../src/board/working-set.ts';
import { AccountHistory, billOf } from '../../src/features/accounts/index.ts';
import { totalsOf } from '../../src/features/accounts/totals.ts';
import { FEATURES } from '../../src/features/all.ts';
import { loadProject, readAllRecords, readRecords } from '../../src/features/load.ts';
import { readJournal, stamp } from '../../src/journal/journal.ts';
import { readJournalFrom } from '../../src/journal/position.ts';
import { neededIn } from '../../src/server/indexer.ts';
import { Paged, Pages } from '../../src/support/pages.ts';
import { scratch } from '../support/scratch.ts';

// WORKING_SET_RUNS=2000 makes it a long test, and WORKING_SET_SEED tries other steps.
const RUNS = Number(process.env.WORKING_SET_RUNS ?? 15);
const SEED = Number(process.env.WORKING_SET_SEED ?? 1);

const TEAMS = [
  ['PM01', 'DEV01'],
  ['PM01', 'DEV01', 'QA01'],
  ['PM01', 'DEV01', 'DEV-LEAD'],
];
const DAYS = ['20260105', '20260106', '20260107'];
const ROUTES = ['PM01-to-DEV01', 'PM01-to-DEV01', 'ADMIN-to-PM01', 'DEV01-to-PM01', 'PM01-to-DEV-LEAD', 'PM01-to-ALL'];
const LINKS = ['parent', 'depends_on', 'in_reply_to', 'supersedes', 'thread_key', 'related'];
const TEXTS = ['', 'status: done', 'status: open', 'verdict: fail', 'verdict: question', 'type: note', 'type: reply'];

/** A project, with one reader that is kept from step to step as a server's is. */
class Project {
  project = loadProject(scratch({ '.agentteamrc': 'roles: { PM01, DEV01 }\nprices: { a: { input: 3, output: 9 } }' }));
  workspace = this.project.workspace;
  roles = TEAMS[0];
  files: string[] = [];
  set = new WorkingSet(this.workspace, FEATURES);
  clock = Date.parse('2026-01-05') / 1000;

  write(path: string, fields: string) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `---\n${fields}\n---\n# At ${this.clock}\n`);
    this.clock += 10;
    utimesSync(path, this.clock, this.clock);
    if (!this.files.includes(path)) this.files.push(path);
    this.set.folder.hint(path);
  }

  record(...events) {
    mkdirSync(this.workspace.logs, { recursive: true });
    for (const line of stamp(events)) {
      appendFileSync(this.workspace.journal, `${JSON.stringify(line)}\n`);
      this.set.history.apply(JSON.parse(JSON.stringify(line)));
    }
  }

  stateOf(records) {
    const roles = this.roles.map((id) => ({ ...this.project.roles[0], id }));
    return { ...records, project: { ...this.project, roles }, roles: [], waiting: new Map(), now: Date.now() };
  }

  /** Sees and delivers what is there. */
  deliver(pick) {
    for (const { id, ticket } of this.set.read(this.roles).board.values()) {
      const cause = pick([{}, {}, {}, {}, { parent: this.anyId(pick) }, { beside: this.anyId(pick) }]);
      if (!this.set.history.tickets.seen.has(id)) this.record({ type: 'seen', ticket: id, ...cause });
      for (const role of ticket.to === 'ALL' ? this.roles : [ticket.to])
        if (this.set.history.deliveries.get(id, role)?.receipt?.digest !== ticket.digest)
          this.record({ type: 'delivered', role, tickets: [{ id, digest: ticket.digest }], receipt: 'verified' });
      if (ticket.status?.state === 'done') this.record({ type: 'closed', ticket: id });
    }
  }

  putAside() {
    const records = this.set.read(this.roles);
    this.set.putAside(this.set.finishedGroups(records.board, neededIn(this.stateOf(records), FEATURES), 0));
  }

  save() {
    this.set.save(readJournalFrom(this.workspace.journal, undefined, () => {}).position);
  }

  anyId(pick): string {
    return basename(pick(this.files) ?? 'TASK-20260105-001-PM01-to-DEV01', '.md');
  }

  newTicket(pick, fields: string[]): string {
    const id = `TASK-${pick(DAYS)}-00${pick([1, 2, 3, 4, 5, 6])}-${pick(ROUTES)}`;
    this.write(join(this.workspace.tasks, `${id}.md`), fields.join('\n'));
    return id;
  }

  link(pick): string {
    const id = this.anyId(pick);
    return `${pick(LINKS)}: "${pick([id, id, id.slice(5, 17), id.slice(14, 17), `${pick(DAYS)}-002`])}"`;
  }

  answer(id: string, fields: string) {
    const mirror = id.replace(/(\d{3})-(\w+)-to-(.+)$/, '$1-$3-to-$2');
    this.write(join(this.workspace.tasks, `${mirror}.md`), fields);
  }

  remove(path: string | undefined, to?: string) {
    if (!path || path === to) return;
    if (to) mkdirSync(dirname(to), { recursive: true });
    if (to) renameSync(path, to);
    else rmSync(path);
    this.files = [...this.files.filter((it) => it !== path && it !== to), ...(to ? [to] : [])];
    // The archive is not watched, and is looked at on the slow tick.
    this.set.folder.sweepAll();
  }
}

const STEPS: Record<string, (project: Project, pick) => void> = {
  finish(it, pick) {
    it.answer(it.newTicket(pick, [pick(['', '', it.link(pick)])]), 'verdict: pass');
    it.deliver(pick);
    it.putAside();
  },
  create: (it, pick) => it.newTicket(pick, [pick(TEXTS), pick(['', it.link(pick)])]),
  answer: (it, pick) => it.answer(it.anyId(pick), pick(['verdict: pass', ...TEXTS])),
  edit: (it, pick) => it.files.length > 0 && it.write(pick(it.files), pick([...TEXTS, it.link(pick)])),
  delete: (it, pick) => it.remove(pick(it.files)),
  move(it, pick) {
    const path = pick(it.files);
    const folder = pick([it.workspace.tasks, join(it.workspace.archive, pick(DAYS)), join(it.workspace.tasks, 'x')]);
    it.remove(path, path && join(folder, basename(path)));
  },
  deleteArchive(it) {
    rmSync(it.workspace.archive, { recursive: true, force: true });
    it.files = it.files.filter((path) => !path.startsWith(it.workspace.archive));
    it.set.folder.sweepAll();
  },
  journal(it, pick) {
    const ticket = it.anyId(pick);
    const work = { role: 'DEV01', agent: pick(['a', 'b']), conversation: pick(['c', 'd']), turn: pick([1, 2, 3, 4]) };
    const spent = { input: 1000, cached: 0, output: 500, cost: pick([null, null, 0.25]) };
    it.record(
      pick([
        { type: 'cancelled', tickets: [ticket], by: 'ADMIN' },
        { type: pick(['reopened', 'released', 'continuing']), ticket },
        { type: 'ruled', ticket, digest: '', verify: pick([true, false]), approve: pick([true, false]) },
        { type: 'rejected', ticket, approval: '', reason: 'No' },
        { type: 'ended', ticket, state: 'done', verdict: 'pass', digest: '', by: it.anyId(pick), proof: '' },
        { type: 'worked', ...work, ticket, ms: 5 },
        { type: 'worked', ...work, ticket, spent },
        { type: 'checkpoint', role: 'DEV01', ticket, commit: String(it.clock) },
        { type: 'change-opened', change: ticket, branch: ticket, base: 'main' },
      ]),
    );
  },
  deliver: (it, pick) => it.deliver(pick),
  changeTeam(it, pick) {
    it.roles = pick(TEAMS);
  },
  putAside: (it) => it.putAside(),
  save: (it) => it.save(),
  restart(it, pick) {
    if (pick([true, false])) it.save();
    it.set = new WorkingSet(it.workspace, FEATURES);
    it.set.folder.sweepAll();
  },
  deleteIndex: (it) => rmSync(join(it.workspace.logs, 'index'), { recursive: true, force: true }),
};

function expectSameBoard(it: Project, kept, whole) {
  const ids = [...whole.board.keys()];
  const view = (board, id: string) => {
    const entry = board.get(id);
    const links = [entry.children, entry.replies, threadOf(board, entry)].map((some) => some.map((other) => other.id));
    return [summarize(entry, '/', new Map()), links, entry.pending, entry.withheld, entry.successor?.id];
  };
  const listed = new Set(kept.board.keys());
  expect(kept.board.size + (kept.board.older?.size ?? 0)).toBe(ids.length);
  expect(JSON.stringify(ids.map((id) => view(kept.board, id)))).toBe(
    JSON.stringify(ids.map((id) => view(whole.board, id))),
  );
  const isNeeded = neededIn(it.stateOf(whole), FEATURES);
  expect(ids.filter((id) => isNeeded(whole.board.get(id)) && !listed.has(id))).toEqual([]);
  const seen = (id: string) => whole.history.tickets.seen.has(id);
  expect([...listed].filter(seen)).toEqual(ids.filter((id) => listed.has(id) && seen(id)));
  expect(kept.listing.nearMisses).toEqual(whole.listing.nearMisses);
  const found = ({ board }) =>
    ['002', '5', '20260106-003'].flatMap((name) =>
      [undefined, 'PM01'].map((role) => findTicket(board, name, role)?.id),
    );
  expect(found(kept)).toEqual(found(whole));
}

function expectSameHistory(it: Project, kept: History) {
  const pages = new Pages();
  const whole = new History(readJournal(it.workspace.journal).lines, FEATURES, { pages });
  const contents = (value) => {
    if (value instanceof Paged) return names.map((page) => [...value.entriesOf(page)]);
    return value?.apply ? Object.values(value).map(contents) : value;
  };
  const names = [...pages.loaded.keys()];
  const folds = (history: History) => [history, ...FEATURES.flatMap(({ fold }) => (fold ? history.of(fold) : []))];
  expect(folds(kept).map(contents)).toEqual(folds(whole).map(contents));

  const state = it.stateOf(it.set.read(it.roles));
  expect(totalsOf(state)).toMatchObject(billOf(kept.of(AccountHistory).turns.slice(0), state));
}

test('the state that is kept step by step equals the state that is folded from nothing', {
  timeout: RUNS * 5000,
}, () => {
  const name = fc.constantFrom('finish', 'finish', 'finish', 'journal', ...Object.keys(STEPS));
  const steps = fc.array(fc.tuple(name, fc.nat()), { minLength: 1, maxLength: 40, size: 'max' });
  let withOldThreads = 0;
  fc.assert(
    fc.property(steps, (chosen) => {
      const it = new Project();
      for (const [step, seed] of chosen) {
        let random = seed + 1;
        STEPS[step](it, (options: unknown[]) => {
          random = (random * 48_271) % 2_147_483_647;
          return options[(random >> 4) % options.length];
        });
        const kept = it.set.read(it.roles);
        expectSameBoard(it, kept, readAllRecords(it.workspace, it.roles));
        if (kept.board.older) withOldThreads++;
      }
      expectSameHistory(it, it.set.history);
      // A command goes on from the server's index.
      it.save();
      it.write(join(it.workspace.tasks, 'TASK-20260107-007-PM01-to-DEV01.md'), 'parent: "002"');
      expectSameBoard(it, readRecords(it.workspace, it.roles), readAllRecords(it.workspace, it.roles));
    }),
    { seed: SEED, numRuns: RUNS },
  );
  expect(withOldThreads).toBeGreaterThan(RUNS * 3);
});

test('no fold has a field that the index cannot save', () => {
  const history = new History([], FEATURES);
  const within = (fold) => [fold, ...Object.values(fold).flatMap((field) => (field?.apply ? within(field) : []))];
  const folds = [...Object.values(history), ...FEATURES.map(({ fold }) => fold && history.of(fold))];
  const classes = folds.flatMap((fold) => (fold?.apply ? within(fold) : [])).map((fold) => fold.constructor);
  expect(classes.length).toBeGreaterThan(10);
  expect(classes.filter((kind) => /^\s*#\w+(?: =|;)/m.test(String(kind))).map(({ name }) => name)).toEqual([]);
});

test('an index that is damaged, or is of another journal, is not believed', () => {
  const damaged = (start: string, change: (file: string, it: Project) => void) => {
    const it = new Project();
    STEPS.finish(it, (options: unknown[]) => options[0]);
    it.save();
    const read = () => readRecords(it.workspace, it.roles).board;
    expect([read().size, read().older.size]).toEqual([0, 2]);
    const index = join(it.workspace.logs, 'index');
    change(
      join(
        index,
        readdirSync(index).find((name) => name.startsWith(start)),
      ),
      it,
    );
    return read;
  };
  expect(damaged('head', (file) => appendFileSync(file, 'x'))().size).toBe(2);
  expect(damaged('pages', (file) => writeFileSync(file, ''))().size).toBe(2);
  expect(damaged('head', (_, it) => writeFileSync(it.workspace.journal, ''))().size).toBe(2);

  const read = damaged('pages', (file) => writeFileSync(file, Buffer.alloc(100_000)));
  expect(() => read().get('TASK-20260105-001-PM01-to-DEV01')).toThrow('has been removed');
  expect(read().size).toBe(2);
});
