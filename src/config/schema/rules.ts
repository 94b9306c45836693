import * as z from 'zod';
import { roleGitKeys } from './git.ts';
import { strings } from './values.ts';

/** The rules that a role or a step can have. */
export const ruleKeys = {
  accepts: strings
    .optional()
    .describe("The roles whose tasks it takes, beside yours and the workflows'. Tasks from others are held"),
  check: strings.default([]).describe('Commands that must succeed before its task counts as done'),
  sections: strings.default([]).describe('Headings that its reply must have'),
  fresh: z.boolean().default(false).describe('Start a new conversation for each task'),
  approve: z.boolean().default(false).describe('Each task waits for your approval'),
  ...roleGitKeys,
};

export type Rules = z.output<z.ZodObject<typeof ruleKeys>>;
