import * as z from 'zod';
import { plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';

export const dismiss = defineCommand({
  name: 'dismiss',
  summary: 'Clear the notices that you have seen',
  where: 'server',
  personOnly: true,
  input: z.object({ key: z.string().optional().describe('one notice, by its key in status --json') }),
  positional: ['key'],
  run({ key: only }, { team, records }) {
    const keys = [...records().history.notices.open.keys()].filter((key) => only === undefined || key === only);
    team.record(...keys.map((key) => ({ type: 'dismissed' as const, key })));
    return { dismissed: keys };
  },
  print: ({ dismissed }) => `Dismissed ${plural(dismissed.length, 'notice')}.`,
});
