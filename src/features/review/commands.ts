import * as z from 'zod';
import type { Source } from '../../api/review.ts';
import { blobText } from '../../git/file-diffs.ts';
import { defineCommand } from '../../team/command.ts';
import { editDraft } from './drafts.ts';
import { gatherReview } from './gather.ts';
import { highlight } from './highlight.ts';

const objectId = z.string().regex(/^[\da-f]{40,64}$/);

export const reviewRead = defineCommand({
  name: 'review-read',
  summary: 'Give a client all that it shows of a change, an approval or a task',
  where: 'server',
  readOnly: true,
  hidden: true,
  input: z.object({
    reference: z.string().describe('a ticket, or the id of an approval'),
    thread: z.boolean().default(false).describe("the ticket's whole change or thread"),
    all: z.boolean().default(false).describe('all of the work, not what changed since the last review'),
  }),
  positional: ['reference'],
  run: gatherReview,
});

export const reviewSource = defineCommand({
  name: 'review-source',
  summary: 'Give a client one version of a file, with its syntax',
  where: 'server',
  personOnly: true,
  readOnly: true,
  hidden: true,
  input: z.object({ path: z.string().describe('its name, which tells its language'), blob: objectId }),
  async run({ path, blob }, { project }): Promise<Source> {
    const text = await blobText({ top: project.root }, blob);
    return text === null ? { lines: [], syntax: [] } : { lines: text.split('\n'), syntax: highlight(text, path) };
  },
});

export const reviewEdit = defineCommand({
  name: 'review-edit',
  summary: "Keep the person's comments, and which files they have seen",
  where: 'server',
  personOnly: true,
  hidden: true,
  input: z.object({
    ticket: z.string(),
    comments: z
      .array(
        z.object({
          id: z.string(),
          path: z.string().nullable(),
          lines: z.string(),
          quote: z.array(z.string()),
          text: z.string(),
        }),
      )
      .optional(),
    seen: z.array(z.tuple([z.string(), z.string().nullable()])).optional(),
    reviewed: z.object({ from: objectId, to: objectId }).optional(),
  }),
  run: ({ ticket, ...edit }, { project }) => editDraft(project.workspace, ticket, edit),
});
