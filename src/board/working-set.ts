import { basename, join, relative } from 'node:path';
import { continuesFrom, type JournalPosition, readJournalFrom } from '../journal/position.ts';
import { Pages } from '../support/pages.ts';
import { type FolderSummary, TicketFolder } from '../tickets/folder.ts';
import { stateFolder } from '../tickets/state-folder.ts';
import type { Ticket } from '../tickets/ticket.ts';
import type { Workspace } from '../tickets/workspace.ts';
import { buildBoard } from './board.ts';
import type { Board, Entry } from './entry.ts';
import { type BoardPart, History, type HistorySummary } from './history.ts';
import { IndexFile } from './index-file.ts';
import { type Group, OldThreads, type OldThreadsSummary } from './old-threads.ts';
import type { Records } from './records.ts';
import { linkedGroups } from './search-keys.ts';
import { WorkingBoard } from './working-board.ts';

interface Summary {
  journal: JournalPosition;
  history: HistorySummary;
  folder: FolderSummary;
  old: OldThreadsSummary;
}

/**
 * Reads a workspace at a cost that depends on what is going on in it, and not on its history. Finished threads can be
 * put aside. One comes back when its files change, when a journal line names it, or when a ticket refers to it.
 */
export class WorkingSet {
  readonly history: History;
  readonly folder: TicketFolder;
  /** How far the journal was read at the start, and the numbers of the lines that could not be. */
  readonly journal: { position: JournalPosition; damaged: number[] };
  readonly #workspace: Workspace;
  readonly #features: readonly BoardPart[];
  readonly #pages: Pages;
  readonly #old: OldThreads;
  /** How long the history was when it last named each ticket of the working set. */
  readonly #namedAt = new Map<string, number>();
  #index: IndexFile<Summary> | null;

  /** Goes on from the index, if there is one for this journal. */
  constructor(workspace: Workspace, features: readonly BoardPart[]) {
    this.#workspace = workspace;
    this.#features = features;
    const index = IndexFile.open<Summary>(indexFolder(workspace));
    this.#index = index && continuesFrom(workspace.journal, index.summary.journal) ? index : null;
    const saved = this.#index?.summary;
    this.#pages = new Pages(this.#index ?? undefined);
    this.#old = new OldThreads(this.#pages, saved?.old);
    this.folder = new TicketFolder(workspace, {
      pages: this.#pages,
      saved: saved?.folder,
      changed: (path) => this.#bringBack(this.#old.withTicket(basename(path).slice(0, -'.md'.length))),
    });
    this.history = new History([], features, {
      pages: this.#pages,
      saved: saved?.history,
      named: (id) => {
        this.#namedAt.set(id, this.history.length);
        this.#bringBack(this.#old.withTicket(id));
      },
    });
    this.journal = readJournalFrom(workspace.journal, saved?.journal, (line) => this.history.apply(line));
    this.#pages.markUnused();
  }

  /** How many of the history's lines the index has. */
  get savedLength(): number {
    return this.#index?.summary.history.length ?? 0;
  }

  /** Whether another process would find the index. */
  get isSaved(): boolean {
    return this.#index?.isIn(indexFolder(this.#workspace)) ?? false;
  }

  /** The board as of now. With no `team`, the names say who is in it. */
  read(team: readonly string[], mayChange?: (ticket: Ticket) => boolean): Records {
    const { history } = this;
    for (;;) {
      const listing = this.folder.scan(team);
      const input = { history, features: this.#features, roles: listing.roles };
      const board = buildBoard({ ...input, tickets: listing.tickets, mayChange });
      if (this.#old.summary.tickets === 0) return { listing, history, board };
      const touched = [...board.values()].flatMap((entry) => this.#old.touchedBy(entry));
      for (const group of touched) this.#bringBack(this.#old.withTicket(group.name));
      if (touched.length > 0) continue;
      const readGroup = (group: Group): Board =>
        buildBoard({ ...input, tickets: this.folder.readAside(this.#pathsOf(group)) });
      return { listing, history, board: new WorkingBoard(board, this.#old, readGroup) };
    }
  }

  /**
   * The threads of the latest board that could be put aside, in groups that must go together. The `keep` finished
   * tickets that the journal named last are left out.
   */
  finishedGroups(board: Board, isNeeded: (entry: Entry) => boolean, keep: number): Entry[][] {
    const finished = linkedGroups([...board.values()])
      .filter((group) => !group.some(isNeeded))
      .map((group) => ({ group, at: group.reduce((at, { id }) => Math.max(at, this.#namedAt.get(id) ?? 0), 0) }))
      .sort((a, b) => a.at - b.at)
      .map(({ group }) => group);
    for (let kept = 0; kept < keep && finished.length > 0; ) kept += finished.pop()?.length ?? 0;
    return finished;
  }

  putAside(groups: Entry[][]): void {
    const paths = this.folder.putAside(new Set(groups.flat().map(({ id }) => id)));
    for (const group of groups) {
      const files = group.flatMap(({ id }) => paths.get(id) ?? []).map((path) => relative(this.#workspace.root, path));
      this.#old.add(group, files);
      for (const { id } of group) this.#namedAt.delete(id);
    }
    this.#pages.markUnused();
  }

  /** Writes the index, and frees the memory of what is in it. The history must be that of the journal up to `journal`. */
  save(journal: JournalPosition): void {
    const summary = { journal, history: this.history.summary, folder: this.folder.summary, old: this.#old.summary };
    this.#index = IndexFile.write(indexFolder(this.#workspace), this.#index, this.#pages.loaded, summary);
    this.#pages.unload(this.#index);
  }

  #bringBack(group: Group | undefined): void {
    if (!group) return;
    this.#old.remove(group);
    this.folder.bringBack(this.#pathsOf(group));
  }

  #pathsOf({ files }: Group): string[] {
    return files.map((file) => join(this.#workspace.root, file));
  }
}

function indexFolder(workspace: Workspace): string {
  return join(stateFolder(workspace), 'index');
}
