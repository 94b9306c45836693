import type { Board, Entry } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { changeOf } from '../../board/system.ts';
import type { Project } from '../../config/project.ts';
import { SOLO, workflowsOf } from '../../config/solo.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { suggest } from '../../support/text.ts';
import { SYSTEM } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { type Written, writeTicket } from '../../tickets/write.ts';

export interface RunRequest {
  from: string;
  workflow: string;
  title: string;
  body: string;
  /** More front matter, such as `category`, `parent` or `fresh`. */
  fields?: Record<string, unknown>;
}

/** Asks for a run by writing a task to SYSTEM, which needs no server. */
export function requestRun(project: Project, { from, workflow, title, body, fields }: RunRequest): Written {
  if (!Object.hasOwn(workflowsOf(project), workflow)) throw new UserError(noSuchWorkflow(workflow, project));
  const draft = { from, to: SYSTEM, fields: { type: 'task', workflow, ...fields }, body: titled(title, body) };
  return writeTicket(project.workspace, draft);
}

export function noSuchWorkflow(name: string, project: Project): string {
  const own = Object.keys(project.config.workflows);
  const advice =
    own.length > 0 ? suggest(name, [...new Set([...own, SOLO])]) : `Add one under workflows in ${CONFIG_FILE}.`;
  return `There is no workflow ${name}. ${advice}`;
}

/** The request of a change, given that or any ticket in it. */
export function requireChange(board: Board, reference: string): Entry {
  const entry = requireTicket(board, reference);
  const request = changeOf(entry);
  if (!request) throw new UserError(`${entry.id} is no part of a change. \`agentteam changes --all\` lists them.`);
  return request;
}

/** The front matter that stacks a change on another: it waits for that one, and begins with its code. */
export function stackedOn(board: Board, reference: string | undefined): Record<string, unknown> {
  if (reference === undefined) return {};
  const { id } = requireChange(board, reference);
  return { after: id, depends_on: [id] };
}
