import type { Project } from '../../config/project.ts';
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
  if (!Object.hasOwn(project.config.workflows, workflow)) throw new UserError(noSuchWorkflow(workflow, project));
  const draft = { from, to: SYSTEM, fields: { type: 'task', workflow, ...fields }, body: titled(title, body) };
  return writeTicket(project.workspace, draft);
}

export function noSuchWorkflow(name: string, { config }: Project): string {
  const names = Object.keys(config.workflows);
  return `There is no workflow ${name}. ${names.length > 0 ? suggest(name, names) : `Add one under workflows in ${CONFIG_FILE}.`}`;
}
