import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Project } from '../../config/project.ts';
import { onDisk } from '../../git/files.ts';
import type { Repository } from '../../git/repository.ts';
import { baselineOf, markBaseline } from '../../git/worktree.ts';
import { UserError } from '../../support/errors.ts';
import type { RunShell } from '../../team/shell.ts';
import { copyPaths, pathsToCopy } from './copies.ts';
import { dependenciesDigest } from './lockfiles.ts';
import {
  copiedInto,
  readCommands,
  readPreparation,
  readSetupOutput,
  updatePreparation,
  writeCommands,
  writeSetupOutput,
} from './preparation-file.ts';
import { filterStamps, removeFiles, untrackedFiles } from './untracked-files.ts';

/** A worktree, with all that it takes to run commands in it. Any work in it must have been committed. */
export interface Workplace {
  project: Project;
  /** The person's checkout. */
  main: Repository;
  worktree: Repository;
  /** The project's folder in the worktree. */
  folder: string;
  /** A role's id, or a spare worktree's name. */
  name: string;
  env: Record<string, string>;
  run: RunShell;
}

export class SetupError extends UserError {}

/** Whether `copy` and `setup` have run with the config as it is now, with an older one, or not at all. */
export function isSetUp({ project, worktree }: Workplace): 'yes' | 'outdated' | 'never' {
  const done = readCommands(worktree);
  if (done === null) return 'never';
  return done === commandsOf(project) ? 'yes' : 'outdated';
}

/** Runs `copy` and `setup`. */
export async function setUp(place: Workplace): Promise<void> {
  await adoptUnrecorded(place);
  await asNobodysWork(place, async () => {
    await copy(place, { setupFollows: true });
    await runSetup(place);
  });
}

/**
 * Makes a worktree ready for work on the commit that it has. If it last held another change, that one's leftovers go.
 * With a null change they stay. A role that is `resuming` in the same change keeps what it has installed.
 */
export async function prepareFor(place: Workplace, change: string | null, { resuming = false } = {}): Promise<void> {
  const { project, worktree } = place;
  await adoptUnrecorded(place);
  const known = readPreparation(worktree);
  const isNewChange = change !== null && change !== known?.change;
  if (resuming && !isNewChange) return;
  const hasSetup = project.config.setup.length > 0;
  const isStale =
    isSetUp(place) !== 'yes' || (hasSetup && known?.dependencies !== (await dependenciesDigest(worktree)));
  if (!isNewChange && !isStale) return;

  await asNobodysWork(place, async () => {
    const needsSetup = isNewChange ? await removeLeftovers(place, isStale) : true;
    await copy(place, { setupFollows: needsSetup });
    if (isNewChange) updatePreparation(worktree, { change });
    if (needsSetup) await runSetup(place);
  });
}

/**
 * Leaves only what `copy` and `setup` made, and returns whether `setup` must run again. If it must, its old output goes
 * too: most installers neither remove a package nor notice one that has been edited.
 */
async function removeLeftovers({ project, main, worktree }: Workplace, isStale: boolean): Promise<boolean> {
  const present = await untrackedFiles(worktree, project.config.keep);
  const output = readSetupOutput(worktree);
  const isEdited = [...output].some(([path, stamp]) => present.get(path) !== stamp);
  const again = isStale || (isEdited && project.config.setup.length > 0);
  if (again) updatePreparation(worktree, { dependencies: null });
  const wasCopied = copiedInto(worktree);
  const stays = (path: string): boolean =>
    (!again && output.has(path)) || (wasCopied(path) && onDisk(main.top, path) !== undefined);
  await removeFiles(
    worktree,
    filterStamps(present, (path) => !stays(path)),
  );
  return again;
}

async function copy(
  { project, main, worktree }: Workplace,
  { setupFollows }: { setupFollows: boolean },
): Promise<void> {
  const paths = await pathsToCopy(project, main);
  const earlier = (readPreparation(worktree)?.copied ?? []).filter((path) => onDisk(worktree.top, path));
  // Recorded first, so that a secret is never in the worktree without being known as one.
  updatePreparation(worktree, { copied: [...new Set([...earlier, ...paths])] });
  // What `setup` has made of a copy, such as an .env with a line added, stays unless it runs again.
  const altered = setupFollows || paths.length === 0 ? new Map() : readSetupOutput(worktree);
  await copyPaths(main, worktree, paths, (path) => altered.has(path));
}

async function runSetup({ project, worktree, folder, name, env, run }: Workplace): Promise<void> {
  const { root, config, workspace } = project;
  if (config.setup.length > 0) {
    updatePreparation(worktree, { dependencies: null });
    const [before, earlier] = [await untrackedFiles(worktree, config.keep), readSetupOutput(worktree)];
    mkdirSync(folder, { recursive: true });
    for (const [index, command] of config.setup.entries()) {
      const log = join(workspace.logs, 'setup', `${name}-${index + 1}.log`);
      const timeout = config.limits.check;
      const { failure } = await run({ command, cwd: folder, env: { ...env, AGENTTEAM_PROJECT: root }, log, timeout });
      if (failure)
        throw new SetupError(`The setup \`${command}\` failed: ${failure}. Its output is in ${relative(root, log)}`);
    }
    const after = await untrackedFiles(worktree, config.keep);
    writeSetupOutput(
      worktree,
      filterStamps(after, (path, stamp) => earlier.has(path) || before.get(path) !== stamp),
    );
    updatePreparation(worktree, { dependencies: await dependenciesDigest(worktree) });
  }
  writeCommands(worktree, commandsOf(project));
}

/** An earlier release kept no list of what `setup` made, so all that is there counts as such. */
async function adoptUnrecorded({ project, worktree }: Workplace): Promise<void> {
  if (readPreparation(worktree) || readCommands(worktree) === null) return;
  writeSetupOutput(worktree, await untrackedFiles(worktree, project.config.keep));
  updatePreparation(worktree, {});
}

/** What `work` leaves behind is no task's work, even if git does not ignore it. */
async function asNobodysWork({ worktree }: Workplace, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } finally {
    const baseline = await baselineOf(worktree);
    if (baseline) await markBaseline(worktree, baseline.branch, baseline.commit);
  }
}

function commandsOf({ config: { copy, setup } }: Project): string {
  return JSON.stringify({ copy, setup });
}
