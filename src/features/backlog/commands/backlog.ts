import * as z from 'zod';
import { defineCommand } from '../../../team/command.ts';
import { BacklogHistory } from '../history.ts';
import { overviewOf } from '../overview.ts';
import { itemLines, listPath, runLines, tally } from './summary.ts';

export const backlogCommand = defineCommand({
  name: 'backlog',
  summary: 'List the items of a backlog by priority, with how the last run left each',
  where: 'files',
  input: z.object({
    file: z.string().optional().describe("the backlog (default: the last run's, else feature_list.json)"),
  }),
  positional: ['file'],
  async run({ file }, { project, records, cwd }) {
    const { board, history } = records();
    const path = file === undefined ? history.of(BacklogHistory).run?.file : undefined;
    return overviewOf({ project, board, history }, path ?? listPath(project.root, cwd, file));
  },
  print: (overview) => [...itemLines(overview.items), '', tally(overview), ...runLines(overview)].join('\n').trim(),
});
