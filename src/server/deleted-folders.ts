import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeInstructions } from '../agents/launch.ts';
import { paneEnvironment } from '../api/environment.ts';
import { hasCode } from '../support/errors.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { JOURNAL_FILE, prepareLogs } from '../tickets/workspace.ts';
import { DELETION_MS, DeletionWait } from './deletion-wait.ts';

/** Notices when a folder of the workspace has been deleted, as by `git clean`, and puts back what can be. */
export class DeletedFolders {
  readonly #team: LiveTeam;
  readonly #wait = new DeletionWait();
  readonly #identities = new Map<string, string>();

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
    const { project, history } = this.#team.store.getState();
    // A project that has been moved or deleted is not made anew. Its server is about to stop.
    if (!existsSync(project.root)) return false;
    const { workspace } = project;
    const watched = [workspace.tasks, join(workspace.logs, 'bin'), join(workspace.logs, JOURNAL_FILE)];
    if (watched.filter((path) => this.#wait.isUnderWay(path)).length > 0) {
      this.#team.wake(Date.now() + DELETION_MS / 2);
      return false;
    }
    const tell = (folder: string, outcome: string): void => {
      const text = `${relative(project.root, folder)} was deleted. ${outcome}`;
      const earlier = [...history.notices.open.values()].filter((notice) => notice.text === text);
      this.#team.record(...earlier.map(({ key }) => ({ type: 'dismissed' as const, key })));
      this.#team.tell({ key: `deleted:${folder}:${Date.now()}`, text });
    };
    if (this.#wasReplaced(join(workspace.logs, 'bin'))) {
      tell(workspace.logs, 'It has been put back, and the journal is whole.');
      prepareLogs(workspace);
      // This writes the `agentteam` that panes run.
      paneEnvironment(project);
      for (const { role } of this.#team.runners.values()) writeInstructions(project, role);
    }
    if (!this.#wasReplaced(workspace.tasks)) return false;
    tell(workspace.tasks, 'Tickets that you put back go on.');
    return true;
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
