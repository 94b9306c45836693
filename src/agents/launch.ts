import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { instructionsFile, instructionsFor } from '../config/instructions.ts';
import type { Project, Role } from '../config/project.ts';
import { MARK_ROLE_COMMITS } from '../git/role-commits.ts';
import type { Program } from '../terminal/pty.ts';
import type { ConversationQuery, Launch, Profile } from './profile.ts';
import { ROLE_SUBCOMMANDS } from './role-commands.ts';

/** How a profile finds one of a role's conversations. `base` is the environment that every pane starts from. */
export function conversationQuery(
  project: Project,
  role: Role,
  conversation: string,
  base: NodeJS.ProcessEnv,
): ConversationQuery {
  const file = instructionsFile(project, role);
  return {
    role,
    instructionsFile: file,
    privateFolder: join(dirname(file), role.id),
    sharedFolders: relative(role.folder, project.workspace.root).startsWith('..') ? [project.workspace.root] : [],
    ticketFolders: [project.workspace.tasks, project.workspace.logs],
    env: { ...base, ...MARK_ROLE_COMMITS, ...role.env, AGENTTEAM_ROLE: role.id },
    conversation,
  };
}

/** What to run for a role, and the files that its agent reads as it starts. Nothing is written here. */
export function prepareProgram(
  project: Project,
  profile: Profile,
  query: ConversationQuery,
  resume: string | null = null,
  instructions: string = instructionsFor(project, query.role),
): Program & Pick<Launch, 'files' | 'messageFile'> {
  const { role } = query;
  const allowedCommands = [...ROLE_SUBCOMMANDS.map((name) => `agentteam ${name}`), ...role.allow];
  const { args, env, files, messageFile } = profile.launch({ ...query, instructions, allowedCommands, resume });
  return {
    command: [...profile.command, ...args, ...role.args],
    cwd: role.folder,
    env: { ...query.env, ...env },
    files: { [query.instructionsFile]: instructions, ...files },
    messageFile,
  };
}

export function writeInstructions(project: Project, role: Role): void {
  const file = instructionsFile(project, role);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, instructionsFor(project, role));
}

/** The part of a profile that the host works by. It may change while the agent runs. */
export function paneRulesOf({ screen, interrupt, erase }: Profile): Pick<Profile, 'screen' | 'interrupt' | 'erase'> {
  return { screen, interrupt, erase };
}
