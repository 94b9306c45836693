import * as z from 'zod';
import { defineCommand } from '../../../team/command.ts';
import { BacklogHistory } from '../history.ts';
import { startRun } from '../start.ts';
import { warningsFor } from '../warnings.ts';

// What `run` asks of the server.

export const runStart = defineCommand({
  name: 'run-start',
  summary: 'Start a run on the server',
  where: 'server',
  personOnly: true,
  hidden: true,
  input: z.object({
    file: z.string(),
    workflow: z.string().optional(),
    attempts: z.number(),
    jobs: z.number().optional(),
    pr: z.boolean().optional(),
    items: z.number().optional(),
    ms: z.number().optional(),
    tokens: z.number().optional(),
    retry: z.boolean(),
  }),
  async run(wishes, { team, project }) {
    const { started, notes } = await startRun(team, wishes);
    const { run } = team.store.getState().history.of(BacklogHistory);
    return { started, warnings: started && run ? [...warningsFor(project, run.workflow, run), ...notes] : [] };
  },
});

export const runStop = defineCommand({
  name: 'run-stop',
  summary: 'Stop the run that is on',
  where: 'server',
  personOnly: true,
  hidden: true,
  input: z.object({}),
  run(_, { team }) {
    const { active } = team.store.getState().history.of(BacklogHistory);
    if (active) team.record({ type: 'run-ended', cause: 'stopped', text: 'It was stopped.' });
    return { stopped: active !== null };
  },
});
