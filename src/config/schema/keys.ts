import * as z from 'zod';
import { agentEntries } from './agents.ts';
import { word } from './values.ts';

// Terminals send C-h, C-i and C-m as Backspace, Tab and Enter.
export const prefixKey = z
  .string()
  .regex(/^C-(?:[a-gj-ln-z\\\]^_]|Space)$/, 'use a control key, such as C-b or C-Space, but not C-h, C-i or C-m');

const KEY =
  /^(?:C-)?(?:M-)?(?:S-)?(?:\S|Space|Enter|Tab|Backspace|Up|Down|Left|Right|Home|End|PageUp|PageDown|Delete|F\d\d?)$/u;
const key = word.pipe(z.string().regex(KEY, 'name a key as tmux does, such as z, Space, C-o or M-Left'));

export const keysSchema = z.strictObject({
  prefix: prefixKey.optional().describe('the key that comes before a command; C-b unless set'),
  mouse: z.boolean().optional().describe('false leaves the mouse to your terminal'),
  bindings: z
    .record(
      z.string(),
      z.preprocess((value) => [value ?? []].flat(), z.array(key)),
    )
    .optional()
    .describe('the keys after the prefix, by the name of what they do; an empty list unbinds'),
});

export type KeySettings = z.output<typeof keysSchema>;

/** The person's own config, which holds for every project. */
export const userConfig = z.strictObject({ keys: keysSchema.prefault({}), agents: agentEntries });
