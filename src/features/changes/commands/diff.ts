import { styleText } from 'node:util';
import * as z from 'zod';
import { requireTicket } from '../../../board/lookup.ts';
import { fileLines } from '../../../git/file-lines.ts';
import { defineCommand } from '../../../team/command.ts';
import { ticketArgument } from '../../../team/command-arguments.ts';
import { observed } from '../observe.ts';
import { diffFor, select, type TicketDiff } from '../ticket-diff.ts';
import { threadOption } from './thread-option.ts';

const HUNK_COLOURS: Record<string, 'green' | 'red' | 'cyan'> = { '+': 'green', '-': 'red', '@': 'cyan' };

export const diff = defineCommand({
  name: 'diff',
  summary: 'Show what a change, or a task and the tasks below it, changed',
  where: 'files',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({
    ticket: ticketArgument,
    thread: threadOption,
    names: z.boolean().default(false).describe('list the files only'),
  }),
  positional: ['ticket'],
  async run({ ticket, thread, names }, call): Promise<TicketDiff> {
    const state = await observed(call);
    const { project, board, history } = state;
    const result = await diffFor(project, history, select(state, requireTicket(board, ticket, call.caller), thread));
    return names ? { ...result, patch: '' } : result;
  },
  print({ ticket, files, patch, notes }) {
    if (files.length === 0) return `${ticket} has no changes.`;
    return [...notes.map((note) => `# ${note}`), ...(patch ? [patch.slice(0, -1)] : fileLines(files))].join('\n');
  },
  colour(text) {
    let inHunk = false;
    return text.replace(/^.+$/gm, (line) => {
      inHunk = line.startsWith('@@') || (inHunk && !line.startsWith('diff --git '));
      const format = inHunk ? HUNK_COLOURS[line.charAt(0)] : /^(?:diff|---|\+\+\+) /.test(line) && 'bold';
      return format ? styleText(format, line) : line;
    });
  },
});
