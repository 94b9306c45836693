import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ProjectState } from '../../routing/plan-input.ts';
import { messageOf } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import type { Bill } from '../accounts/index.ts';
import type { ChangeRecord } from '../changes/index.ts';
import { billOfRun } from './ending.ts';
import type { RunEnding } from './events.ts';
import { BacklogHistory } from './history.ts';
import { LIST_FILE } from './list/file.ts';
import type { Item } from './list/list.ts';
import { byPriority } from './list/order.ts';
import { publishedAs } from './pull-requests.ts';
import { requestOf } from './request.ts';
import { trustedList } from './trusted-list.ts';

/** In the order in which they matter to someone who watches. */
const STATES = [
  'running',
  'interrupted',
  'failed',
  'parked',
  'open',
  'waiting',
  'published',
  'passed',
  'skipped',
] as const;
export type ItemState = (typeof STATES)[number];

/** A status is sent on every change, and a list may have thousands of items. */
const MOST_IN_STATUS = 20;
const MOST_REASON_IN_STATUS = 200;

export interface ItemSummary {
  id: string;
  title: string;
  state: ItemState;
  /** Why it failed, was parked, is skipped or waits. */
  reason: string | null;
  tries: number;
  /** Its latest request. */
  ticket: string | null;
  commit: string | null;
  /** Where the changes of its last failure are kept. */
  ref: string | null;
  /** Its pull request. */
  url: string | null;
}

/** A backlog as `backlog --json` and `run --json` print it. */
export interface Overview {
  file: string;
  total: number;
  passed: number;
  /** Built and pushed, and not yet on the branch. */
  published: number;
  /** Failed or parked, with no try left in the last run. */
  failed: number;
  /** Not to be built: superseded, cancelled, deferred or the like. */
  skipped: number;
  run:
    | ({ workflow: string; branch: string; started: string; ms: number | null; ending: RunEnding | null } & Bill)
    | null;
  items: ItemSummary[];
}

/** The same in `status --json`, with only the items that matter most now. */
export interface BacklogStatus extends Overview {
  /** Why the file cannot be read. */
  error: string | null;
}

/** With no `file`, the last run's. Items are in the order of their priority. */
export function overviewOf(
  projectState: ProjectState,
  file: string = projectState.history.of(BacklogHistory).run?.file ?? LIST_FILE,
): Overview {
  const backlog = projectState.history.of(BacklogHistory);
  const { items } = trustedList(projectState.project, backlog, file);
  const run = backlog.run?.file === file ? backlog.run : null;
  const unfinished = new Map(
    items.filter(({ done }) => !done).map(({ key, id, skipped }) => [key, skipped ? `${id} (${skipped})` : id]),
  );
  const summaries = byPriority(items).map((item) =>
    summarize(item, unfinished, run ? projectState : null, publishedAs(file, item.key, projectState)),
  );
  return {
    file,
    total: items.length,
    passed: items.length - unfinished.size,
    failed: summaries.filter(({ state }) => state === 'failed' || state === 'parked').length,
    published: summaries.filter(({ state }) => state === 'published').length,
    skipped: summaries.filter(({ state }) => state === 'skipped').length,
    run: run && {
      workflow: run.workflow,
      branch: run.branch,
      started: new Date(run.startedAt).toISOString(),
      ms: run.ending && run.ending.at - run.startedAt,
      ending: run.ending && { cause: run.ending.cause, text: run.ending.text },
      ...billOfRun(run, projectState),
    },
    items: summaries,
  };
}

/** Null for a project that has no backlog. */
export function backlogStatusOf(projectState: ProjectState): BacklogStatus | null {
  const file = projectState.history.of(BacklogHistory).run?.file ?? LIST_FILE;
  if (
    projectState.history.of(BacklogHistory).attempts.length === 0 &&
    !existsSync(join(projectState.project.root, file))
  )
    return null;
  try {
    const overview = overviewOf(projectState, file);
    const items = STATES.flatMap((state) => overview.items.filter((item) => item.state === state))
      .slice(0, MOST_IN_STATUS)
      .map((item) => ({ ...item, reason: item.reason && oneLine(item.reason).slice(0, MOST_REASON_IN_STATUS) }));
    return { ...overview, items, error: null };
  } catch (error) {
    return {
      file,
      total: 0,
      passed: 0,
      published: 0,
      failed: 0,
      skipped: 0,
      run: null,
      items: [],
      error: messageOf(error),
    };
  }
}

function summarize(
  { id, key, title, done, skipped, needs }: Item,
  unfinished: Map<string, string>,
  projectState: ProjectState | null,
  published: ChangeRecord | null,
): ItemSummary {
  const backlog = projectState?.history.of(BacklogHistory);
  const result = backlog?.results.get(key);
  const { tries = 0, ticket = null, commit = null, ref = null, reason = null } = result ?? {};
  const known = { id, title, reason, tries, ticket, commit, ref, url: published?.publication?.url ?? null };
  const attempt = backlog?.attempts.find((it) => it.key === key);
  if (projectState && attempt) {
    const state = backlog?.active ? 'running' : 'interrupted';
    const request = requestOf(attempt, projectState.board);
    return { ...known, state, reason: null, tries: attempt.number, ticket: request?.id ?? null };
  }
  if (done) return { ...known, state: 'passed', reason: null };
  if (skipped) return { ...known, state: 'skipped', reason: skipped };
  if (published) {
    const { change, merged, publication } = published;
    const pushed = publication && !publication.url ? `pushed as ${publication.remote}/${publication.branch}` : null;
    const note = merged ? 'merged; the next run marks it, once your branch has it' : pushed;
    return { ...known, state: 'published', reason: note, ticket: change };
  }
  if (result && backlog?.isGivenUp(key)) return { ...known, state: result.outcome };
  const awaited = needs.flatMap((need) => unfinished.get(need) ?? []);
  if (awaited.length === 0) return { ...known, state: 'open' };
  return { ...known, state: 'waiting', reason: `waits for ${awaited.join(', ')}` };
}
