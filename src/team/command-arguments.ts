import { relative } from 'node:path';
import { z } from 'zod';
import type { Project } from '../config/project.ts';
import type { Written } from '../tickets/write.ts';

// What the commands of several features share.

export const ticketArgument = z.string().describe('an id, a file name, a path, or a number such as 002');

export const changeArgument = z.string().describe('its id or number, such as 002, or any of its tickets');

export const bodyOption = z.string().default('').describe('the text, in Markdown');

/** What a command that writes a ticket returns. */
export interface Sent {
  id: string;
  file: string;
  /** For a role: what happens next, in a line. */
  next?: string;
}

/** The file's path stands alone on the first line, for scripts. */
export function printSent({ file, next }: Sent): string {
  return next ? `${file}\n${next}` : file;
}

export function sent(project: Project, { id, path }: Written): Sent {
  return { id, file: relative(project.root, path) };
}
