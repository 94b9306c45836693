import { relative } from 'node:path';
import * as z from 'zod';
import { oneLine } from '../../../support/text.ts';
import { defineCommand } from '../../../team/command.ts';
import { readMemories } from '../memories.ts';

const EXCERPT = { before: 40, length: 160 };
const MOST_LINES = 3;

interface Hit {
  /** The ticket's id, or null for a memory. */
  id: string | null;
  file: string;
  title: string;
  lines: string[];
}

export const search = defineCommand({
  name: 'search',
  summary: 'Find words in the memories, the tickets and the archive',
  where: 'files',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({
    text: z.string().trim().min(1, 'it must not be empty').describe('words that must all occur, in any letter case'),
  }),
  positional: ['text'],
  run({ text }, { project, allRecords }): Hit[] {
    const words = fold(text).split(/\s+/);
    const memories = readMemories(project.workspace).map(({ path, title, text: body }) => ({
      id: null,
      path,
      title,
      body,
    }));
    const newestFirst = [...allRecords().board.values()].map(({ ticket }) => ticket).reverse();
    return [...memories, ...newestFirst]
      .filter(({ id, title, body }) => holdsAll(fold(`${id ?? ''}\n${title}\n${body}`), words))
      .map(({ id, path, title, body }) => ({
        id,
        file: relative(project.root, path),
        title,
        lines: excerpts(body, words),
      }));
  },
  print: (hits) =>
    hits.map(({ file, title, lines }) => [`${file}  ${title}`, ...lines].join('\n    ')).join('\n') ||
    'Nothing was found.',
});

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

function holdsAll(text: string, words: string[]): boolean {
  return words.every((word) => text.includes(word));
}

/** The lines with the most of the words, cut to the part that has them. */
function excerpts(body: string, words: string[]): string[] {
  return body
    .split('\n')
    .map((line) => ({ line, places: words.map((word) => fold(line).indexOf(word)).filter((at) => at >= 0) }))
    .filter(({ places }) => places.length > 0)
    .sort((a, b) => b.places.length - a.places.length)
    .slice(0, MOST_LINES)
    .map(({ line, places }) => {
      const start = line.length > EXCERPT.length ? Math.max(0, Math.min(...places) - EXCERPT.before) : 0;
      return oneLine(line.slice(start, start + EXCERPT.length));
    });
}
