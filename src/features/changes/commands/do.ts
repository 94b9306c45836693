import * as z from 'zod';
import type { Project } from '../../../config/project.ts';
import { BUILT_IN_AGENTS } from '../../../config/schema/agents.ts';
import { SOLO, workflowsOf } from '../../../config/solo.ts';
import { viewIssue } from '../../../forge/issues.ts';
import { listed } from '../../../git/files.ts';
import { currentBranch, dirtyPaths, type Repository, resolve } from '../../../git/repository.ts';
import { runGit } from '../../../git/run.ts';
import { UsageError, UserError } from '../../../support/errors.ts';
import { CONFIG_FILE } from '../../../support/project-root.ts';
import { oneLine, suggest } from '../../../support/text.ts';
import { defineCommand, type FilesCall } from '../../../team/command.ts';
import { bodyOption } from '../../../team/command-arguments.ts';
import { noSuchWorkflow, requestRun, requireChange, stackedOn } from '../../workflows/index.ts';
import { type Change, describeChange } from '../change.ts';
import { isIsolated } from '../change-branch.ts';
import { subjectOf } from '../commit-message.ts';
import { hideTickets } from '../hidden-tickets.ts';
import { projectPath, repositoryOf } from '../project.ts';
import { quotedIssue } from '../pull-requests/quotes.ts';
import { nameOf } from './changes.ts';
import { exitCodeOf, LiveChange } from './live-change.ts';

interface Started extends Change {
  /** What the person should know about how it was started. */
  notes: string[];
}

export const doCommand = defineCommand({
  name: 'do',
  summary: 'Have a change built on a branch of its own, and start the team if need be',
  where: 'files',
  personOnly: true,
  input: z.object({
    text: z.string().trim().default('').describe('what you want. Its first line is the title'),
    body: bodyOption.describe('more about it, in Markdown'),
    workflow: z.string().default(SOLO).describe('the steps to take it through'),
    category: z.array(z.string()).default([]).describe('a word that brings in steps with `when` (may be repeated)'),
    agent: z.string().optional().describe("the agent that does its steps (default: each role's own)"),
    base: z.string().optional().describe('the branch or commit to begin at (default: the current branch)'),
    after: z.string().optional().describe('a change to wait for and to build on'),
    issue: z.string().optional().describe('a GitHub issue to work from, by its number or address'),
    wait: z.boolean().default(false).describe('show its progress, and exit 0 once it is ready'),
  }),
  positional: ['text'],
  joinsWords: true,
  async run({ text, body, workflow, category, agent, base, after, issue: reference, wait }, call): Promise<Started> {
    const { project, caller } = call;
    if (!text && reference === undefined) throw new UsageError('Say what you want: agentteam do "Fix the typo"');
    if (base !== undefined && after !== undefined)
      throw new UsageError('Give --base or --after, not both: a stacked change has the base of the one below it.');
    if (!Object.hasOwn(workflowsOf(project), workflow)) throw new UserError(noSuchWorkflow(workflow, project));
    if (agent !== undefined) requireAgent(project, agent);
    const repository = await repositoryOf(project);
    const issue = reference === undefined ? undefined : await viewIssue(repository.top, reference);
    const fields = {
      via: 'do',
      issue: issue?.url,
      fresh: true,
      agent,
      category: category.length > 0 ? category : undefined,
      ...(after === undefined ? { base: await requireBase(repository, base) } : stackOn(after, call)),
    };
    // The team first: if it cannot start, there is no request to be built by surprise another day.
    const live = await LiveChange.reach(call);
    try {
      const title = subjectOf(text || issue?.title || '');
      const rest = title === oneLine(text.split('\n')[0] ?? '') ? text.replace(/^.*\n*/, '') : text;
      const parts = [rest, body, issue && quotedIssue(issue)];
      const request = { from: caller, workflow, title, body: parts.filter(Boolean).join('\n\n'), fields };
      const { id } = requestRun(project, request);
      hideTickets(repository, [/\d{8}-\d+/.exec(id)?.[0] ?? id]);
      const change = await live.get(id);
      const notes = await notesOn(change, repository);
      if (issue?.state === 'CLOSED') notes.push(`${issue.url} is closed.`);
      if (!wait) return { ...change, notes };
      live.say([startedLine(change), ...notes].join('\n'));
      return { ...(await live.follow(id)), notes };
    } finally {
      live.close();
    }
  },
  print(change, given) {
    const name = nameOf(change);
    if (!given?.wait)
      return [startedLine(change), ...change.notes, '`agentteam changes` shows how far it is.'].join('\n');
    const ending = `${name} ${change.state === 'failed' ? 'has' : 'is'} ${change.state}${change.detail && `: ${change.detail}`}`;
    if (change.state === 'ready')
      return `${ending}\nNext: agentteam review ${name}, try ${name}, revise ${name} TEXT, merge ${name} or pr ${name}`;
    return change.state === 'failed' ? `${ending}\nNext: agentteam show ${name}, or revise ${name} TEXT` : ending;
  },
  exitCode: (change, given) => (given.wait ? exitCodeOf(change) : 0),
});

function startedLine(change: Change): string {
  return `Started ${nameOf(change)}: ${change.title}\nIt is built on ${change.branch}, for ${change.base}.`;
}

function requireAgent({ config }: Project, agent: string): void {
  const known = [...new Set([...BUILT_IN_AGENTS, ...Object.keys(config.agents)])];
  if (!known.includes(agent)) throw new UserError(`There is no agent ${agent}. ${suggest(agent, known)}`);
}

/** A branch keeps its name, and so is followed as it moves. Anything else, such as HEAD~2, is fixed now. */
async function requireBase(repository: Repository, given: string | undefined): Promise<string> {
  const name = (given === undefined || given === 'HEAD' ? await currentBranch(repository) : given) ?? 'HEAD';
  const commit = name.startsWith('-') ? null : await resolve(repository, `${name}^{commit}`);
  if (!commit) {
    throw new UserError(
      given === undefined
        ? 'A change needs a commit to start from, and there is none yet. Make a first commit.'
        : `There is no branch or commit ${given}.`,
    );
  }
  const named = await Promise.all(['heads', 'remotes'].map((kind) => refExists(repository, `refs/${kind}/${name}`)));
  return named.includes(true) ? name : commit;
}

async function refExists(repository: Repository, ref: string): Promise<boolean> {
  return (await runGit(repository, ['show-ref', '--verify', '--quiet', ref], { accept: [1] })).code === 0;
}

function stackOn(reference: string, { project, records }: FilesCall): Record<string, unknown> {
  const state = { ...records(), project };
  const request = requireChange(state.board, reference);
  const { seq, state: standing } = describeChange(request, state);
  if (!isIsolated(request, state))
    throw new UserError(`${seq} is built in your checkout, and has no branch to build on.`);
  if (standing === 'cancelled') throw new UserError(`${seq} is cancelled, so nothing can be built on it.`);
  return stackedOn(state.board, request.id);
}

async function notesOn({ checks, workflow }: Change, repository: Repository): Promise<string[]> {
  const dirty = (await dirtyPaths(repository)).map((path) => projectPath(repository, path));
  const own = dirty.filter((path) => path !== CONFIG_FILE);
  return [
    own.length > 0 && `Your uncommitted work is left out: ${listed(own)}.`,
    checks.length === 0 && `It will be unchecked: no step of ${workflow} has a \`check\`.`,
  ].filter((note) => note !== false);
}
