import * as z from 'zod';
import { requireTicket } from '../../board/lookup.ts';
import { type Project, roleIds } from '../../config/project.ts';
import { defineCommand } from '../../team/command.ts';
import { bodyOption, printSent, sent } from '../../team/command-arguments.ts';
import { ALL, isBroadcast, isPerson, rolesFor } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { writeTicket } from '../../tickets/write.ts';
import { requireRecipient } from './source.ts';

export const send = defineCommand({
  name: 'send',
  summary: 'Write a task to a role',
  where: 'files',
  mcp: 'anyone',
  input: z.object({
    role: z.string().describe('a role, ADMIN for the person, or ALL for a note to every role'),
    title: z.string().trim().min(1, 'it must not be empty').describe('one line'),
    body: bodyOption,
    parent: z.string().optional().describe('the task that this is part of'),
    after: z.array(z.string()).default([]).describe('a task that must be done first (may be repeated)'),
    files: z.array(z.string()).default([]).describe('a glob of files to lock while it is in hand (may be repeated)'),
    priority: z
      .enum(['P0', 'P1', 'P2', 'P3'])
      .optional()
      .describe('P0 goes first, and as a note to ALL it starts a turn; P2 when absent'),
  }),
  positional: ['role', 'title'],
  run({ role, title, body, parent, after, files, priority }, { project, records, caller }) {
    const to = isBroadcast(role) ? ALL : requireRecipient(project, role);
    const board = parent || after.length > 0 ? records().board : new Map();
    const idOf = (reference: string): string => requireTicket(board, reference).id;
    const fields = {
      type: to === ALL ? 'note' : 'task',
      parent: parent && idOf(parent),
      depends_on: after.length > 0 ? after.map(idOf) : undefined,
      priority,
      files: files.length > 0 ? files : undefined,
    };
    const written = writeTicket(project.workspace, { from: caller, to, fields, body: titled(title, body) });
    return { ...sent(project, written), next: isPerson(caller) ? undefined : afterSend(project, to, after, priority) };
  },
  print: printSent,
});

function afterSend(project: Project, to: string, after: string[], priority?: string): string {
  if (to === ALL) {
    return priority === 'P0'
      ? 'Each role gets it when it is next at rest. Nobody answers it.'
      : 'Each role gets it with its next prompt, and nobody answers it. With --priority P0 it would wake them.';
  }
  const takers = rolesFor(to, roleIds(project));
  const conditions = [
    after.length > 0 && `${after.join(' and ')} is done`,
    project.roles.some(({ id, approve }) => approve && takers.includes(id)) && 'the person has approved it',
    'it is free',
  ].filter(Boolean);
  const start = isPerson(to) ? 'The person is told.' : `${to} gets it once ${conditions.join(' and ')}.`;
  return `${start} The reply comes as a prompt, so end your turn when you have sent all that you can.`;
}
