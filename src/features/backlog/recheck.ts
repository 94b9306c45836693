import { join, relative } from 'node:path';
import { type Entry, threadOf } from '../../board/entry.ts';
import type { Role } from '../../config/project.ts';
import { mayRunOn } from '../../config/project.ts';
import { worktreeOf } from '../../config/schema/git.ts';
import { listIgnored } from '../../git/ignored.ts';
import { linkInto, withScratchWorktree } from '../../git/scratch.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { rulesFor } from '../../routing/rules.ts';
import { UserError } from '../../support/errors.ts';
import { failureExcerpt } from '../../team/failure-excerpt.ts';
import type { CheckedTree, LiveTeam } from '../../team/live-team.ts';
import { checkingHostOf, copiesIn } from '../changes/index.ts';
import { CheckHistory, changedSince } from '../checks/index.ts';
import { withSpareWorktree } from '../worktrees/index.ts';
import { type Checkout, leftBySetup, named } from './checkout.ts';
import { BacklogHistory } from './history.ts';

/** The item passed, but does not go together with the branch as it is now. */
export class DoesNotFit extends UserError {
  /** False if it is a check that fails. */
  readonly conflicts: boolean;

  constructor(message: string, { conflicts }: { conflicts: boolean }) {
    super(message);
    this.conflicts = conflicts;
  }
}

interface Command {
  command: string;
  role: Role;
}

/**
 * Refuses a commit that fails the item's checks. They run again only if it is not the tree that passed: after a late
 * edit, a hook or a commit of the person's, or when the check saw uncommitted files that are no part of the item.
 */
export async function requireChecked(
  team: LiveTeam,
  checkout: Checkout,
  ticket: string,
  commit: string,
): Promise<void> {
  const state = team.store.getState();
  const { project, board, history } = state;
  const { repository, ours, script } = checkout;
  const request = board.get(ticket);
  const { last, commands } = checksOf(request ? threadOf(board, request) : [], state);
  if (commands.length === 0) return;

  const leftovers = await leftBySetup(repository, history.of(BacklogHistory));
  const isCopy = copiesIn(project, repository);
  const differing = (last ? await changedSince(repository, last, commit) : [])
    .filter(({ path, from }) => !ours.includes(path) && leftovers.get(path)?.to.object !== from.object)
    .filter(({ path, status }) => status !== 'deleted' || !(path === script || isCopy(path) || leftovers.has(path)))
    .map(({ path }) => path);
  if (last && differing.length === 0) return;

  const runAll = async (cwd: string, ports: Record<string, string> = {}): Promise<void> => {
    for (const [index, { command, role }] of commands.entries()) {
      const log = join(project.workspace.logs, 'checks', `${ticket}-landing-${index + 1}.log`);
      const env = { CI: '1', ...role.env, ...ports, AGENTTEAM_ROLE: role.id, AGENTTEAM_PROJECT: project.root };
      const { failure } = await team.runShell({ command, cwd, env, log, timeout: project.config.limits.check });
      if (!failure) continue;
      const where = differing.length > 0 ? ` in ${named(checkout, differing)}` : '';
      const said = `The commit differs${where} from what was checked, and \`${command}\` fails on it: ${failure}.`;
      const text = `${said} See ${relative(project.root, log)}\n${(await failureExcerpt(log)).slice(0, 1000)}`;
      throw new DoesNotFit(text.trim(), { conflicts: false });
    }
  };
  const host = request && checkingHostOf(request, state);
  if (host) {
    const { env, id } = commands.findLast(({ role }) => mayRunOn(project, role, host))?.role ?? {};
    const order = {
      commands: commands.map((it) => it.command),
      env: { ...env, ...(id && { AGENTTEAM_ROLE: id }) },
      logName: `${ticket}-landing`,
    };
    const results = await team.machineOf(host).checkouts.checkCommit({ name: 'landing', commit }, order);
    const failed = results.find(({ passed }) => !passed);
    if (failed)
      throw new UserError(
        `${failed.detail}\nThe commit differs from what was checked, and \`${failed.name}\` fails on it. See ${failed.log}`,
      );
    return;
  }
  if (project.config.isolation === 'worktree') {
    const spare = { project, run: team.runShell.bind(team), name: 'landing', commit };
    return withSpareWorktree(spare, ({ folder, env }) => runAll(folder, env));
  }
  await withScratchWorktree(repository, worktreeOf(project.root, 'landing'), commit, async (top) => {
    // The checks have had these all along, and the config may not say how to make them.
    const ignored = (await listIgnored(repository)).map(([path]) => path);
    await linkInto(repository, top, commit, [...ignored, ...leftovers.keys(), script]);
    await runAll(join(top, repository.prefix));
  });
}

/** The tree that passed last, and its commands with each role's own. An earlier step's may hold only for that step. */
function checksOf(tasks: Entry[], state: ProjectState): { last?: CheckedTree; commands: Command[] } {
  const passes = tasks.flatMap((task) => {
    const check = state.history.of(CheckHistory).checks.get(task.id)?.at(-1);
    const role = state.project.roles.find(({ id }) => id === task.holder);
    const commands = role ? rulesFor(task, role, state).check : [];
    return check?.passed && role && commands.length > 0 ? [{ check, role, commands }] : [];
  });
  const timeOf = ({ check }: (typeof passes)[number]): number => ('at' in check ? Date.parse(String(check.at)) : 0);
  const last = passes.toSorted((a, b) => timeOf(a) - timeOf(b)).at(-1);
  const all = passes.flatMap((pass) =>
    (pass === last ? pass.commands : pass.role.check).map((command) => ({ command, role: pass.role })),
  );
  const { tree, rewrites = [] } = last?.check ?? {};
  return {
    last: tree ? { tree, rewrites } : undefined,
    commands: [...new Map(all.map((each) => [each.command, each])).values()],
  };
}
