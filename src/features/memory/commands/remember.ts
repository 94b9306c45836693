import { relative } from 'node:path';
import * as z from 'zod';
import { defineCommand } from '../../../team/command.ts';
import { rememberDecision } from '../memories.ts';

export const remember = defineCommand({
  name: 'remember',
  summary: "Add a dated decision to the team's memories",
  where: 'files',
  mcp: 'anyone',
  input: z.object({
    text: z
      .string()
      .trim()
      .min(1, 'it must not be empty')
      .max(10_000, 'it may be 10,000 characters at most')
      .describe('the decision, and why'),
  }),
  positional: ['text'],
  run: ({ text }, { project, caller }) => ({
    file: relative(project.root, rememberDecision(project.workspace, caller, text)),
  }),
  print: ({ file }) => `Added to ${file}.`,
});
