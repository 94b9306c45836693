import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeInstructions } from '../agents/launch.ts';
import { paneEnvironment } from '../api/environment.ts';
import type { Board } from '../board/entry.ts';
import { hasCode } from '../support/errors.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { JOURNAL_FILE, prepareLogs } from '../tickets/workspace.ts';
import { DELETION_MS, DeletionWait } from './deletion-wait.ts';

/** Notices when a folder of the workspace has been deleted, as by `git clean`, and puts back what can be. */
export class DeletedFolders {
  readonly #team: LiveTeam;
  readonly #wait = new DeletionWait();
  readonly #identities = new Map<string, string>();
  /** The last board that had tickets. The folder is known to be deleted only after the board has emptied. */
  #lastBoard: Board | null = null;
  /** The notice that the ticket folder was deleted, and the files that went with it. */
  #loss: { key: string; files: string[] } | null = null;

  constructor(team: LiveTeam) {
    this.#team = team;
  }

  /** Returns whether the ticket folder is a new one, which needs a new watcher. */
  check(): boolean {
    try {
      return this.#putBack();
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
      // A slow deleter has removed what was just made.
      this.#team.wake(Date.now() + DELETION_MS);
      return false;
    }
  }

  #putBack(): boolean {
    const { project, history, board } = this.#team.store.getState();
    // A project that has been moved or deleted is not made anew. Its server is about to stop.
    if (!existsSync(project.root)) return false;
    const { workspace } = project;
    if (board.size > 0) this.#lastBoard = board;
    const watched = [workspace.tasks, join(workspace.logs, 'bin'), join(workspace.logs, JOURNAL_FILE)];
    if (watched.filter((path) => this.#wait.isUnderWay(path)).length > 0) {
      this.#team.wake(Date.now() + DELETION_MS / 2);
      return false;
    }
    const tell = (folder: string, outcome: string): string => {
      const text = `${relative(project.root, folder)} was deleted. ${outcome}`;
      const earlier = [...history.notices.open.values()].filter((notice) => notice.text === text);
      this.#team.record(...earlier.map(({ key }) => ({ type: 'dismissed' as const, key })));
      const key = `deleted:${folder}:${Date.now()}`;
      this.#team.tell({ key, text });
      return key;
    };
    if (this.#wasReplaced(join(workspace.logs, 'bin'))) {
      tell(workspace.logs, 'It has been put back, and the journal is whole.');
      prepareLogs(workspace);
      // This writes the `agentteam` that panes run.
      paneEnvironment(project);
      for (const { role } of this.#team.runners.values()) writeInstructions(project, role);
    }
    const isNew = this.#wasReplaced(workspace.tasks);
    if (isNew) {
      const files = [...(this.#lastBoard?.values() ?? [])].map(({ ticket }) => ticket.path);
      this.#loss = { key: tell(workspace.tasks, 'Tickets that you put back go on.'), files };
    }
    this.#withdrawIfUndone();
    return isNew;
  }

  /** As after `git stash pop`. */
  #withdrawIfUndone(): void {
    if (!this.#loss?.files.length || !this.#loss.files.every((file) => existsSync(file))) return;
    this.#team.record({ type: 'dismissed', key: this.#loss.key });
    this.#loss = null;
  }

  #wasReplaced(folder: string): boolean {
    const created = mkdirSync(folder, { recursive: true }) !== undefined;
    const identity = String(statSync(folder).ino);
    const before = this.#identities.get(folder);
    this.#identities.set(folder, identity);
    this.#wait.isUnderWay(folder);
    return before !== undefined && (created || identity !== before);
  }
}
