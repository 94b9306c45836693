import { snapshot } from '../../git/checkpoint.ts';
import { listed } from '../../git/files.ts';
import type { Repository } from '../../git/repository.ts';
import type { FileChange } from '../../git/trees.ts';
import { messageOf } from '../../support/errors.ts';
import type { CheckAgain, CheckedTree, CheckResult, Claim, Verifier } from '../../team/live-team.ts';
import { changedSince, checkoutOf } from './checked-tree.ts';
import type { Recheck } from './events.ts';
import { sharesFolder } from './quiet-folder.ts';

type Result = { results: CheckResult[] } & Partial<CheckedTree>;
type NoResult = Omit<Recheck, 'ticket'>;

/**
 * Runs all of a claim's verifiers once. The result is about the files as they were at the start, so there is none if
 * they changed meanwhile. `earlier` says why the run before had none.
 */
export async function verify(claim: Claim, earlier: Recheck | undefined): Promise<Result | NoResult> {
  const { team, project, task, role, rules } = claim;
  const verifiers = team.features
    .flatMap((feature) => feature.verifiers ?? [])
    .filter((verifier) => verifier.applies(rules, project, task))
    .sort((a, b) => Number(b.first ?? false) - Number(a.first ?? false));
  const whoWorked = watchRoles(claim);
  await team.machineOf(role.host).checkouts.fetch(role);
  const start = rules.check.length > 0 ? await startingPoint(claim) : null;
  const results = await runInOrder(
    verifiers.filter(({ lands }) => !lands),
    claim,
  );
  if ('again' in results) return { cause: results.again };

  const checked = start && { tree: start.tree, rewrites: [] as string[] };
  const changes = start && checked ? await changedSince(start.checkout, checked, await snapshot(start.checkout)) : [];
  const workers = whoWorked();
  // Even if nothing has changed yet, it may be about to.
  if (workers.includes(role.id)) return { cause: `${role.id} went back to work meanwhile` };
  const paths = changes.map(({ path }) => path);
  if (paths.length > 0 && workers.length > 0)
    return {
      cause: `${listed(paths)} changed while ${workers.join(' and ')} worked in the same folder`,
      crowded: true,
    };
  if (results.some(({ passed }) => !passed)) return { results, ...checked };
  if (checked && paths.length > 0) {
    if (!areOwnOutput(changes, earlier?.files))
      return { cause: `${listed(paths)} changed meanwhile`, files: paths, crowded: earlier?.crowded };
    checked.rewrites = paths;
    const text = `${role.id}'s check changes ${listed(paths)} each time, and so has to run twice. Have git ignore what it writes.`;
    team.tell({ key: `check-output:${rules.check.join('\n')}`, text, role: role.id });
  }

  const landed = await runInOrder(
    verifiers.filter(({ lands }) => lands),
    { ...claim, checked: checked ?? undefined },
  );
  return 'again' in landed ? { cause: landed.again } : { results: [...results, ...landed], ...checked };
}

/** The first failure ends the round. */
async function runInOrder(verifiers: Verifier[], claim: Claim): Promise<CheckResult[] | CheckAgain> {
  const results: CheckResult[] = [];
  for (const verifier of verifiers) {
    const outcome = await verifier
      .verify(claim)
      .catch((error) => [{ name: 'check', passed: false, detail: `It could not run: ${messageOf(error)}` }]);
    if ('again' in outcome) return outcome;
    results.push(...outcome);
    if (results.some(({ passed }) => !passed)) break;
  }
  return results;
}

/** Null outside git, where only the role's turns can tell that files may have changed. */
async function startingPoint({ project, role }: Claim): Promise<{ checkout: Repository; tree: string } | null> {
  const checkout = await checkoutOf(project, role).catch(() => null);
  return checkout && { checkout, tree: await snapshot(checkout) };
}

/** Returns a way to ask which of the roles in the claim's folder have been at work since this call. */
function watchRoles({ team, role }: Claim): () => string[] {
  const near = [...team.runners].filter(([id]) => sharesFolder(team.store.getState(), role, id));
  const before = near.map(([, { workedAt }]) => workedAt);
  return () =>
    near
      .filter(
        ([, { workedAt, view }], index) => workedAt !== before[index] || view.state === 'working' || view.delivering,
      )
      .map(([id]) => id);
}

/** Whether two runs in a row changed the same files with no role at work. Reports often have a new name each time. */
function areOwnOutput(changes: FileChange[], before: string[] | undefined): boolean {
  const shapeOf = (path: string): string => path.replace(/[\da-f]*\d[\da-f]*/gi, '0');
  const [paths, shapes] = [new Set(before), new Set(before?.map(shapeOf))];
  return changes.every(({ path, status }) => paths.has(path) || (status !== 'modified' && shapes.has(shapeOf(path))));
}
