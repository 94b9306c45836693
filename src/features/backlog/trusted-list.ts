import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import type { Project } from '../../config/project.ts';
import { UserError } from '../../support/errors.ts';
import { copyOf } from './checkout.ts';
import type { BacklogHistory } from './history.ts';
import { LIST_FILE, readList } from './list/file.ts';
import { type List, parseList } from './list/list.ts';
import { sameButForMarks, withoutNewPasses } from './list/marks.ts';

// While an item is in hand, agents can reach the list. What counts until it ends is our copy from before.

let last: { stamp: string; list: List | UserError } | undefined;

/** The list as far as it can be trusted. It is read again only when it has changed. */
export function trustedList(project: Project, { attempts, run }: BacklogHistory, file: string): List {
  // Version 0.1 kept the copy among the logs.
  const copies =
    attempts.length > 0 && run?.file === file ? [trustedCopy(project), copyOf(project, LIST_FILE).path] : [];
  const path = copies.find(existsSync) ?? resolve(project.root, file);
  const stats = statSync(path, { throwIfNoEntry: false });
  const stamp = [path, file, stats?.ino, stats?.size, stats?.ctimeMs].join();
  if (last?.stamp !== stamp) last = { stamp, list: tryList(path, file) };
  if (last.list instanceof UserError) throw last.list;
  return last.list;
}

export function trust(project: Project, text: string): void {
  writeFileSync(trustedCopy(project), text);
}

/** Beside the journal, where `git clean` does not reach. */
function trustedCopy({ workspace }: Project): string {
  return resolve(dirname(workspace.journal), 'backlog', LIST_FILE);
}

export function writeList(project: Project, file: string, text: string): void {
  const path = resolve(project.root, file);
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(text))) writeFileSync(path, text);
}

/**
 * Brings our copy up to date with the file, whose new passes never count. Its other edits count only with
 * `keepEdits`. Returns what to tell the person if any edit is lost. `ourMark` is the text with a pass of our own making.
 */
export function reconcile(
  project: Project,
  before: List,
  { keepEdits, mark, ourMark }: { keepEdits: boolean; mark: string; ourMark?: string },
): string | null {
  const path = resolve(project.root, before.name);
  const now = tryList(path, before.name);
  const readable = !(now instanceof UserError);
  if (readable && (now.text === before.text || now.text === ourMark)) return null;
  const keeps = readable && keepEdits && (!sameButForMarks(before, now) || skipsOf(before) !== skipsOf(now));
  const text = keeps ? parseList({ ...now, text: withoutNewPasses(now, before) }).text : before.text;
  trust(project, text);
  if (readable && text === now.text) return null;

  const undone = keeps || (readable && sameButForMarks(before, now)) ? 'its marks were' : 'it was';
  const told = `${before.name} was edited while an item was in hand, and ${undone} put back: only agentteam marks items.`;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return told;
  const saved = copyOf(project, `${mark}-${basename(path)}`);
  writeFileSync(saved.path, readFileSync(path));
  return `${told} The edited file is ${saved.shown}`;
}

function skipsOf({ items }: List): string {
  return items.map(({ skipped }) => skipped).join();
}

function tryList(path: string, name: string): List | UserError {
  try {
    return readList(path, name);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}
