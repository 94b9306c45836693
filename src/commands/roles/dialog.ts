import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { DIALOG_KEYS } from '../../api/host.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { requireRunner, roleArgument } from './role-argument.ts';

/** The caller looks at the screen next, and should see what the key did. */
const REPAINT_MS = 300;

export const dialogRead = defineCommand({
  name: 'dialog-read',
  summary: "Give a client a role's screen, and the id of the dialog on it",
  where: 'server',
  personOnly: true,
  readOnly: true,
  hidden: true,
  input: z.object({ role: roleArgument }),
  run: ({ role }, call) => requireRunner(call, role).agent.showDialog(),
});

export const dialogAnswer = defineCommand({
  name: 'dialog-answer',
  summary: "Press the person's key in a role's dialog, if it is still the one that they were shown",
  where: 'server',
  personOnly: true,
  hidden: true,
  input: z.object({ role: roleArgument, dialog: z.string(), key: z.enum(DIALOG_KEYS) }),
  async run({ role, dialog, key }, call) {
    if (!(await requireRunner(call, role).agent.answerDialog(dialog, key)))
      throw new UserError(`No key was pressed: the screen of ${role} has changed since you read it.`);
    await sleep(REPAINT_MS);
    return { role, key };
  },
  print: ({ role, key }) => `Pressed ${key} for ${role}.`,
});
