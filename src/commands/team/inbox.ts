import * as z from 'zod';
import type { InboxItem } from '../../features/inbox/index.ts';
import { formatAge } from '../../support/time.ts';
import { defineCommand } from '../../team/command.ts';
import { currentStatus } from './current-status.ts';

export const inbox = defineCommand({
  name: 'inbox',
  summary: 'List all that needs you, with what blocks work first',
  where: 'files',
  readOnly: true,
  input: z.object({}),
  run: async (_, call): Promise<InboxItem[]> => (await currentStatus(call)).inbox,
  print: (items) => {
    const width = Math.max(8, ...items.map(({ kind }) => kind.length));
    return items.flatMap((item) => linesOf(item, width)).join('\n') || 'Nothing needs you.';
  },
});

function linesOf(item: InboxItem, kindWidth: number): string[] {
  const head = `${item.kind.padEnd(kindWidth)} ${formatAge(Date.now() - item.since).padStart(3)}  `;
  const below = [item.detail, `→ agentteam ${nextCommand(item)}`].filter(Boolean);
  return [head + item.title, ...below.map((line) => ' '.repeat(head.length) + line)];
}

function nextCommand({ kind, key, ticket, role }: InboxItem): string {
  switch (kind) {
    case 'dialog':
      return 'tui, then C-b a';
    case 'exited':
      return `restart ${role}`;
    case 'unreachable':
      return ticket ? `doctor, or reassign ${role} --to ROLE` : 'doctor';
    case 'question':
      return `reply ${ticket} --body TEXT`;
    case 'task':
      return `reply ${ticket} --verdict pass --body TEXT`;
    case 'approval':
      return `approval ${key}`;
    case 'held':
      return `release ${ticket}`;
    case 'ready':
      return `review ${ticket}`;
    case 'stuck':
      return `revise ${ticket}`;
    case 'notice':
      return 'dismiss';
    default:
      return `show ${ticket}, then mark-read`;
  }
}
