import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Project, Role } from './project.ts';
import { protocolText } from './protocol-text.ts';
import { readRoleFile } from './role-file.ts';

/** Everything that a role is told before its first ticket: its prompt, the rules, the protocol, and what the team knows. */
export function instructionsFor(project: Project, role: Role): string {
  const { root, workspace, config } = project;
  const own = join(workspace.root, 'rules.md');
  const rules = [...(existsSync(own) ? [own] : []), ...config.rules.filter((file) => resolve(root, file) !== own)];
  const parts = [
    ...role.prompt.map((file) => readRoleFile(root, file, `The prompt of ${role.id}`)),
    ...rules.map((file) => readRoleFile(root, file, 'A rules file')),
    protocolText(project, role),
    ...project.features.map(({ instructions }) => instructions?.(project, role) ?? ''),
  ];
  return `${parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n')}\n`;
}

/** Where the server keeps a copy of a role's instructions for its agent to read. */
export function instructionsFile(project: { workspace: { logs: string } }, role: Pick<Role, 'id'>): string {
  return join(project.workspace.logs, 'roles', `${role.id}.md`);
}
