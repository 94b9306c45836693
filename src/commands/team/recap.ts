import * as z from 'zod';
import { lastLook } from '../../api/last-look.ts';
import { RECAP_PARTS, type Recap, recapLine } from '../../api/recap.ts';
import { recapOf } from '../../features/inbox/index.ts';
import { oneLine } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';
import { currentStatus } from './current-status.ts';

export const recap = defineCommand({
  name: 'recap',
  summary: 'Say what landed, failed, is ready or is stuck since you last used the screen',
  where: 'files',
  readOnly: true,
  input: z.object({}),
  async run(_, call): Promise<Recap> {
    const { project } = call;
    const status = await currentStatus(call);
    return recapOf({ ...call.records(), project }, status, lastLook(project.root));
  },
  print(told) {
    const period = told.since ? `Since ${new Date(told.since).toLocaleString('sv').slice(0, -3)}` : 'So far';
    const lines = RECAP_PARTS.flatMap((part) =>
      told[part].map(({ title, detail }) => `${part.padEnd(7)} ${oneLine(detail ? `${title} · ${detail}` : title)}`),
    );
    return [`${period}: ${recapLine(told) || 'nothing has ended'}`, ...lines].join('\n');
  },
});
