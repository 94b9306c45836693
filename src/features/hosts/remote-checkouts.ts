import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import { writeFile } from 'atomically';
import * as z from 'zod';
import type { Role } from '../../config/project.ts';
import { git } from '../../git/run.ts';
import type { CheckOrder, Checkouts, CheckResult } from '../../team/machine.ts';
import { repositoryOf } from '../../team/repository.ts';
import { SetupError } from '../worktrees/index.ts';
import * as contract from './contract.ts';
import { sendCommits, sendCopies } from './transfer.ts';
import type { WorkerLink } from './worker-link.ts';
import type { WorktreeSync } from './worktree-sync.ts';

/** Others wait behind the check of a commit, such as a person at `merge`, so it outlasts only a short outage. */
const COMMIT_PATIENCE_MS = 20_000;
const LONGEST_DETAIL = 20_000;

const detail = z.string().transform((text) => text.slice(0, LONGEST_DETAIL));

const outcomeSchema = z.object({
  setupFault: detail.optional(),
  results: z.array(z.object({ passed: z.boolean(), detail: detail.optional() })).default([]),
});

/** A host's checkouts. */
export function remoteCheckouts(link: WorkerLink, sync: WorktreeSync): Checkouts {
  const runForRole = async (role: Role, work: contract.Work): Promise<void> => {
    await sync.push(role.id);
    await giveCopies(link);
    await runJob(link, randomUUID(), work, role.id);
  };
  return {
    fetch: ({ id }) => sync.fetch(id),
    async isSetUp({ id }) {
      await giveCopies(link);
      return z.enum(['yes', 'outdated', 'never']).parse(await link.request(contract.isSetUp, { role: id }));
    },
    setUp: (role) => runForRole(role, { kind: 'set-up', role: role.id }),
    prepare: (role, change, { resuming }) => runForRole(role, { kind: 'prepare', role: role.id, change, resuming }),
    async check({ id: role }, order) {
      const id = randomUUID();
      await link.acrossOutages(() => sync.push(role));
      const results = await link.acrossOutages(() => runJob(link, id, { kind: 'check', role, order }, role));
      await link.acrossOutages(() => sync.fetch(role));
      return results;
    },
    checkCommit: (spare, order) => checkCommitOn(link, spare, order),
  };
}

export async function checkCommitOn(
  link: WorkerLink,
  { name, commit: wanted }: { name: string; commit: string },
  order: CheckOrder,
): Promise<CheckResult[]> {
  const main = await repositoryOf(link.project());
  const commit = await git(main, ['rev-parse', '--verify', `${wanted}^{commit}`]);
  const id = randomUUID();
  return link.acrossOutages(async () => {
    await sendCommits(link, main, `_${name}`, [commit]);
    await giveCopies(link);
    return runJob(link, id, { kind: 'check-commit', spare: { name, commit }, order }, name);
  }, COMMIT_PATIENCE_MS);
}

async function giveCopies(link: WorkerLink): Promise<void> {
  const project = link.project();
  await sendCopies(link, project, await repositoryOf(project));
}

/** Only a verdict and its words are the host's. Which command it is about, and where its log goes, we decide. */
async function runJob(link: WorkerLink, id: string, work: contract.Work, name: string): Promise<CheckResult[]> {
  const { setupFault, results } = outcomeSchema.parse(await link.request(contract.runJob, { id, work }));
  const checked: CheckResult[] = [];
  if (setupFault !== undefined) {
    for (const index of link.project().config.setup.keys()) await fetchLog(link, `setup/${name}-${index + 1}.log`);
  } else if ('order' in work) {
    for (const [index, command] of work.order.commands.entries()) {
      const result = results[index] ?? { passed: false, detail: `${link.name} gave no result for it.` };
      checked.push({
        name: command,
        ...result,
        log: await fetchLog(link, `checks/${work.order.logName}-${index + 1}.log`),
      });
      if (!result.passed) break;
    }
  }
  link.notify(contract.forgetJob, id);
  if (setupFault !== undefined) throw new SetupError(`On ${link.name}: ${setupFault}`);
  return checked;
}

/** Returns its path from the project's root, which is the same on both machines. */
async function fetchLog(link: WorkerLink, path: string): Promise<string> {
  const { root, workspace } = link.project();
  const text = await link.request(contract.readLog, path);
  // A full disk costs the log, and not the result.
  if (typeof text === 'string') await writeFile(join(workspace.logs, path), text).catch(() => {});
  return relative(root, join(workspace.logs, path));
}
