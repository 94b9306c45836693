import * as z from 'zod';
import { requireRoot } from '../api/current-root.ts';
import { ensureServer } from '../api/launcher.ts';
import { upgrade } from '../api/upgrade.ts';
import { loadProject } from '../features/load.ts';
import { UserError } from '../support/errors.ts';
import { defineCommand } from '../team/command.ts';
import { askColours } from '../tui/ask-colours.ts';
import { showTeam } from './attach.ts';
import { requireTerminal } from './terminal.ts';

export const review = defineCommand({
  name: 'review',
  summary: 'Read a change, comment on it, and merge it or send it back',
  where: 'anywhere',
  personOnly: true,
  input: z.object({
    change: z.string().default('').describe('a change, a ticket or an approval (default: the next that waits)'),
  }),
  positional: ['change'],
  async run({ change }, { cwd }) {
    requireTerminal('review');
    const root = requireRoot(cwd);
    await askColours();
    await upgrade(root, loadProject);
    const ending = await showTeam(root, await ensureServer(root, loadProject), { review: change });
    if (ending !== 'detached') throw new UserError('The team has stopped. Your comments are kept.');
  },
});
