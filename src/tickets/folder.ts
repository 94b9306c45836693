import { basename, dirname, join, relative } from 'node:path';
import { append } from '../support/collections.ts';
import { Pages } from '../support/pages.ts';
import { clockOffset } from '../support/time.ts';
import { AsideFiles } from './aside-files.ts';
import { type Directory, DirectoryCache } from './directory-cache.ts';
import { readTicketFile, stampOf } from './file.ts';
import { isIgnored, numberKey, parseName } from './name.ts';
import { dependsOnTeam, rolesIn } from './parties.ts';
import { type Found, interpret } from './reading.ts';
import type { NearMiss, Ticket } from './ticket.ts';
import { itemsIn } from './walk.ts';
import { type Place, placeOf, type Workspace } from './workspace.ts';

/** The files that changed last are the ones that are still being written, so every scan looks at this many. */
const RECENT = 64;
/** Less than this may be the process pausing between two readings of the clock. */
const CLOCK_STEP_MS = 500;

export interface Listing {
  tickets: Ticket[];
  nearMisses: NearMiss[];
  /** The team's roles, or with no team those that the names use. The lead is first. */
  roles: readonly string[];
}

interface TrackedFile extends Found {
  stamp: string | null;
  /** Undefined until it has been interpreted for the present team. */
  reading?: Ticket | NearMiss | null;
}

/** What a later process needs in order to go on from here. */
export interface FolderSummary {
  directories: ReadonlyMap<string, Directory>;
  roles: readonly string[];
}

/** For a reader that puts files aside. */
interface Aside {
  pages: Pages;
  saved?: FolderSummary;
  /** A file that was put aside has changed or gone, or may now be read in another way. */
  changed(path: string): void;
}

/** Reads a workspace's tickets. A later scan costs what changed, not what there is. */
export class TicketFolder {
  readonly #workspace: Workspace;
  readonly #directories: DirectoryCache;
  readonly #aside: AsideFiles;
  readonly #asideChanged: Aside['changed'];
  readonly #files = new Map<string, TrackedFile>();
  readonly #faults = new Map<string, string>();
  readonly #suspects = new Set<string>();
  #recent: TrackedFile[] = [];
  #unswept: string[] = [];
  #thorough = true;
  #listing: Listing | null = null;
  #roles: readonly string[];
  #clock = clockOffset();

  constructor(workspace: Workspace, { pages, saved, changed }: Aside = { pages: new Pages(), changed: () => {} }) {
    this.#workspace = workspace;
    this.#aside = new AsideFiles(workspace, pages);
    this.#asideChanged = changed;
    this.#roles = saved?.roles ?? [];
    this.#directories = new DirectoryCache(workspace, {
      added: (path, place) => this.#add(path, place),
      removed: (path) => (this.#files.delete(path) ? this.#changed(true) : this.#checkAside(path)),
      asideIn: (folder) => this.#aside.in(folder),
      failed: (path, cause) => {
        this.#changed((this.#faults.get(path) ?? null) !== cause);
        if (cause) this.#faults.set(path, cause);
        else this.#faults.delete(path);
      },
    });
    if (saved) this.#directories.restore(saved.directories);
  }

  get summary(): FolderSummary {
    return { directories: this.#directories.directories, roles: this.#roles };
  }

  /** Notes a watcher's event: a file was added, removed or rewritten. */
  hint(path: string): void {
    this.#directories.hint(path);
    this.suspect(path);
  }

  /** Has the next scan look at a file that may have been rewritten. New and removed files need no hint. */
  suspect(path: string): void {
    this.#suspects.add(path);
  }

  /** Has the next scan look at the archive, and at this many more files in turn. */
  sweep(count: number): void {
    if (this.#unswept.length === 0) this.#unswept = [...this.#files.keys()];
    for (const path of this.#unswept.splice(-count)) this.suspect(path);
    for (const path of this.#aside.sweep(this.#directories.directories.keys(), count)) this.suspect(path);
    this.#thorough = true;
  }

  sweepAll(): void {
    this.#unswept = [];
    this.#aside.restartSweep();
    this.sweep(Number.POSITIVE_INFINITY);
  }

  /** Leaves these tickets out of later listings. Returns the files of each. */
  putAside(ids: ReadonlySet<string>): Map<string, string[]> {
    const paths = new Map<string, string[]>();
    for (const { path, reading, stamp } of this.#files.values()) {
      if (!reading || 'cause' in reading || !ids.has(reading.id)) continue;
      append(paths, reading.id, path);
      this.#files.delete(path);
      this.#directories.forget(path);
      this.#aside.add(path, stamp ?? '');
    }
    this.#recent = this.#recent.filter(({ path }) => this.#files.has(path));
    this.#unswept = [];
    this.#changed(true);
    return paths;
  }

  bringBack(paths: string[]): void {
    for (const path of paths) {
      this.#aside.delete(path);
      this.#directories.recall(path);
    }
    this.#changed(true);
  }

  /** Reads files that were put aside, and leaves them so. */
  readAside(paths: string[]): Ticket[] {
    const files = paths.map((path): TrackedFile => {
      this.suspect(path);
      const place = placeOf(relative(this.#workspace.root, dirname(path))) ?? 'stray';
      const found = { path, place, name: parseName(basename(path)) };
      return { ...found, facts: this.#read(found), stamp: null };
    });
    return this.#interpret(files).tickets;
  }

  /** Returns the very same listing as long as nothing has changed. With no `team`, the names say who is in it. */
  scan(team: readonly string[] = []): Listing {
    this.#followClock();
    if (team.length > 0) this.#setRoles(team);
    for (const { path } of this.#recent) this.suspect(path);
    this.#directories.check(this.#thorough);
    this.#thorough = false;
    for (const path of this.#suspects) {
      if (this.#files.has(path)) this.#refresh(this.#files.get(path));
      else this.#checkAside(path);
    }
    this.#suspects.clear();
    if (this.#recent.length > RECENT) {
      const time = ({ facts }: TrackedFile): number => (facts && 'modified' in facts ? facts.modified : Date.now());
      this.#recent = this.#recent.sort((a, b) => time(b) - time(a)).slice(0, RECENT);
    }
    this.#listing ??= this.#list(team);
    return this.#listing;
  }

  /** When the clock is set back, the times that were read go back with it, or those files would seem to be unfinished. */
  #followClock(): void {
    const step = clockOffset() - this.#clock;
    this.#clock += step;
    if (step > -CLOCK_STEP_MS) return;
    for (const known of this.#files.values()) {
      if (!known.facts || 'cause' in known.facts) continue;
      const { created, modified, completeAt } = known.facts;
      known.facts = {
        ...known.facts,
        created: created + step,
        modified: modified + step,
        completeAt: completeAt + step,
      };
      known.reading = undefined;
    }
    this.#changed(true);
  }

  #changed(changed: boolean): void {
    if (changed) this.#listing = null;
  }

  #checkAside(path: string): void {
    if (this.#aside.hasChanged(path)) this.#asideChanged(path);
  }

  #setRoles(roles: readonly string[]): void {
    const before = this.#roles;
    if (roles.join() === before.join()) return;
    this.#roles = roles;
    for (const known of this.#files.values()) known.reading = undefined;
    for (const folder of this.#directories.directories.keys()) {
      for (const file of [...this.#aside.in(folder).keys()]) {
        const name = parseName(file);
        if (name && 'parts' in name && dependsOnTeam(name.parts, before, roles))
          this.#asideChanged(join(this.#workspace.root, folder, file));
      }
    }
    this.#changed(true);
  }

  #add(path: string, place: Place): void {
    const fileName = basename(path);
    const name = parseName(fileName);
    // The workspace's root also holds role files and notes, so only a ticket's full name counts there.
    if (dirname(path) === this.#workspace.root && !(name && 'parts' in name)) return;
    if (
      !name &&
      (place !== 'live' || !/\.md$/i.test(fileName) || isIgnored(fileName) || /readme|template/i.test(fileName))
    )
      return;
    const known: TrackedFile = { path, place, name, facts: null, stamp: null };
    this.#files.set(path, known);
    this.#changed(true);
    this.#refresh(known);
  }

  #refresh(known: TrackedFile | undefined): void {
    const stamp = known ? stampOf(known.path) : null;
    if (!known || stamp === null || stamp === known.stamp) return;
    known.facts = this.#read(known);
    if (known.stamp === null || !this.#recent.includes(known)) this.#recent.push(known);
    known.stamp = stamp;
    known.reading = undefined;
    this.#changed(true);
  }

  #read({ path, name }: Pick<Found, 'path' | 'name'>): Found['facts'] {
    const { date, seq } = name && 'parts' in name ? name.parts : { date: '', seq: '' };
    return readTicketFile(path, numberKey(date ?? '', seq), this.#workspace);
  }

  #list(team: readonly string[]): Listing {
    const files = [...this.#files.values()];
    if (team.length === 0)
      this.#setRoles(rolesIn(files.flatMap(({ name }) => (name && 'parts' in name ? name.parts : []))));
    return this.#interpret(files);
  }

  #interpret(files: TrackedFile[]): Listing {
    const roles = this.#roles;
    const tickets = new Map<string, Ticket>();
    const nearMisses = [...this.#faults].map(
      ([path, cause]): NearMiss => ({ path, cause, likely: null, certain: false, from: null, archived: false }),
    );
    for (const known of files) {
      if (known.reading === undefined) known.reading = interpret(known, roles, this.#workspace);
      const { reading } = known;
      if (reading && 'cause' in reading) nearMisses.push(reading);
      else if (reading) tickets.set(reading.id, this.#either(reading, tickets.get(reading.id)));
    }
    return { tickets: [...tickets.values()], nearMisses: nearMisses.sort((a, b) => (a.path < b.path ? -1 : 1)), roles };
  }

  /** One name in two folders is one ticket. The closed copy wins, and else the one that changed last. */
  #either(a: Ticket, b: Ticket | undefined): Ticket {
    if (!b) return a;
    const order = Number(a.archived) - Number(b.archived) || a.modified - b.modified || (a.path < b.path ? 1 : -1);
    const [kept, other] = order > 0 ? [a, b] : [b, a];
    if (kept.digest === other.digest) return kept;
    const warning = `a copy that differs, and is not read, is at ${relative(this.#workspace.root, other.path)}`;
    return { ...kept, warnings: [...kept.warnings, warning] };
  }
}

/** Every file below a folder. One that is missing, or vanishes meanwhile, holds none. */
export function* filesBelow(folder: string): Generator<{ folder: string; fileName: string }> {
  for (const item of itemsIn(folder)) {
    if (item.isDirectory()) yield* filesBelow(join(folder, item.name));
    else yield { folder, fileName: item.name };
  }
}
