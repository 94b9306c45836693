import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { execute } from '../commands/execute.ts';
import { instructionsFor } from '../config/instructions.ts';
import { type Project, type Role, requireRole, roleIds } from '../config/project.ts';
import { loadProject } from '../features/load.ts';
import { messageOf } from '../support/errors.ts';
import { version } from '../support/install.ts';
import { inert } from '../support/text.ts';
import type { Command } from '../team/command.ts';
import { ADMIN } from '../tickets/address.ts';
import { toolsFor } from './tools.ts';

/** Serves the tools on standard input and output, as a role or else for the person, until the input ends. */
export function serveTools(project: Project, role: Role | null): void {
  serveStdio(() => buildServer(project, role));
}

function buildServer(project: Project, role: Role | null): McpServer {
  const server = new McpServer({ name: 'agentteam', version }, { instructions: introduction(project, role) });
  for (const { command, input, readOnly } of toolsFor(role !== null)) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    server.registerTool(command.name, { description: command.summary, inputSchema: input, annotations }, (given) =>
      answer(() => runCommand(command, given, project, role)),
    );
  }
  if (role) {
    const description = 'Read the instructions of your role, and who else is in the team';
    server.registerTool('brief', { description, annotations: { readOnlyHint: true } }, () =>
      answer(async () => {
        const now = loadProject(project.root);
        return { content: [{ type: 'text', text: instructionsFor(now, requireRole(now, role.id)) }] };
      }),
    );
  }
  return server;
}

async function runCommand(
  command: Command,
  given: unknown,
  { root }: Project,
  role: Role | null,
): Promise<CallToolResult> {
  let remarks = '';
  const write = (text: string): void => {
    remarks += text;
  };
  const output = await execute(command, given, { caller: role?.id ?? ADMIN, cwd: root, write });
  return {
    content: [{ type: 'text', text: inert(remarks + (command.print?.(output) ?? '')) }],
    structuredContent: Array.isArray(output) ? { items: output } : (output as Record<string, unknown>),
  };
}

async function answer(work: () => Promise<CallToolResult>): Promise<CallToolResult> {
  try {
    return await work();
  } catch (error) {
    return { isError: true, content: [{ type: 'text', text: inert(messageOf(error)) }] };
  }
}

function introduction(project: Project, role: Role | null): string {
  const workflows = Object.keys(project.config.workflows);
  return [
    `${project.name} has a team of coding agents that talk by tickets. Its roles are ${roleIds(project).join(', ')}.`,
    workflows.length > 0 && `Its workflows are ${workflows.join(', ')}.`,
    role
      ? `You are ${role.id}. Read brief once; where it names an agentteam command, use the tool of that name. ` +
        'Nothing is typed to you: call collect for your next ticket, and reply when a task is done. ' +
        'When you send a part of your task to another role, give your task as parent.'
      : 'You write as ADMIN, the person whom they work for.',
    'Approvals are for the person to give, and no tool here gives one.',
  ]
    .filter(Boolean)
    .join('\n');
}
