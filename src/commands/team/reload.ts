import * as z from 'zod';
import { saveConfigCopy } from '../../api/config-copy.ts';
import { instructionsFor } from '../../config/instructions.ts';
import { requireConfigFile } from '../../config/project.ts';
import { loadProject } from '../../features/load.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { defineCommand } from '../../team/command.ts';

export const reload = defineCommand({
  name: 'reload',
  summary: `Read ${CONFIG_FILE} and the prompts again. A role that changed restarts when it is at rest`,
  where: 'server',
  personOnly: true,
  input: z.object({}),
  run(_, { project: old, team }) {
    // Any mistake throws here, and the team goes on as it was.
    requireConfigFile(old.root);
    const project = loadProject(old.root);
    for (const role of project.roles) instructionsFor(project, role);
    if (project.workspace.root !== old.workspace.root) {
      throw new UserError('The workspace cannot change while the team runs. Run `agentteam down`, then `up`.');
    }
    const reloaded = team.reload(project);
    saveConfigCopy(project.root);
    return reloaded;
  },
  print: ({ added, removed, changed }) =>
    [
      `Read ${CONFIG_FILE} again.`,
      ...added.map((id) => `${id} has joined.`),
      ...removed.map((id) => `${id} has left. Its tickets are kept.`),
      ...changed.map((id) => `${id} has changed, and restarts when it is at rest.`),
    ].join('\n'),
});
