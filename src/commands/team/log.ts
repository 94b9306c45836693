import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { describeLine } from '../../journal/describe.ts';
import type { JournalLine } from '../../journal/event.ts';
import { JournalTail } from '../../journal/tail.ts';
import { defineCommand } from '../../team/command.ts';

const FOLLOW_MS = 200;

export const log = defineCommand({
  name: 'log',
  summary: 'Show what the server did and was told',
  where: 'files',
  input: z.object({
    follow: z.boolean().optional().describe('keep printing; with --json, one event a line'),
    json: z.boolean().optional(),
  }),
  short: { follow: 'f' },
  async run({ follow, json }, { project, write }): Promise<JournalLine[]> {
    const tail = new JournalTail(project.workspace.journal);
    while (follow) {
      const lines = tail.read();
      for (const text of json ? lines.map((line) => JSON.stringify(line)) : story(lines)) write(`${text}\n`);
      await sleep(FOLLOW_MS);
    }
    return tail.read();
  },
  print: (lines) => story(lines).join('\n') || 'Nothing has happened yet.',
});

/** The accounting lines would drown the rest. `report` sums them. */
function story(lines: JournalLine[]): string[] {
  return lines.filter(({ type }) => type !== 'worked' && type !== 'pinned').map(describeLine);
}
