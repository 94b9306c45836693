import { FEATURES } from '../features/all.ts';
import { UsageError } from '../support/errors.ts';
import { suggest } from '../support/text.ts';
import type { Command } from '../team/command.ts';
import { doctor } from './doctor/doctor.ts';
import { init } from './init/init.ts';
import { add } from './roles/add.ts';
import { brief } from './roles/brief.ts';
import { cancel } from './roles/cancel.ts';
import { capture } from './roles/capture.ts';
import { collect } from './roles/collect.ts';
import { dialogAnswer, dialogRead } from './roles/dialog.ts';
import { interrupt } from './roles/interrupt.ts';
import { pause } from './roles/pause.ts';
import { restart } from './roles/restart.ts';
import { resume } from './roles/resume.ts';
import { agentNames, switchCommand } from './roles/switch.ts';
import { tell } from './roles/tell.ts';
import { dismiss } from './team/dismiss.ts';
import { down } from './team/down.ts';
import { inbox } from './team/inbox.ts';
import { log } from './team/log.ts';
import { ls } from './team/ls.ts';
import { recap } from './team/recap.ts';
import { reload } from './team/reload.ts';
import { schema } from './team/schema.ts';
import { status } from './team/status.ts';
import { up } from './team/up.ts';
import { archive } from './tickets/archive.ts';
import { archived } from './tickets/archived.ts';
import { batch } from './tickets/batch.ts';
import { lint } from './tickets/lint.ts';
import { tickets } from './tickets/list.ts';
import { markRead } from './tickets/mark-read.ts';
import { reassign } from './tickets/reassign.ts';
import { release } from './tickets/release.ts';
import { reply } from './tickets/reply.ts';
import { restore } from './tickets/restore.ts';
import { send } from './tickets/send.ts';
import { show } from './tickets/show.ts';
import { timeline } from './tickets/timeline.ts';

const CORE_COMMANDS: Record<string, Command[]> = {
  Team: [init, up, down, reload, ls, status, inbox, recap, doctor, log, dismiss],
  Changes: [],
  Tickets: [send, reply, tickets, show, batch, timeline, lint, markRead, reassign, release, archive, archived, restore],
  Roles: [pause, resume, switchCommand, agentNames, tell, interrupt, restart, cancel, add, capture, brief],
  Workflows: [],
  Git: [],
  Memory: [],
  Integration: [collect, dialogRead, dialogAnswer, schema],
};

/** Every command, under the heading that help gives it. */
export const COMMAND_GROUPS: Record<string, Command[]> = { ...CORE_COMMANDS };
for (const [heading, commands] of FEATURES.flatMap((feature) => Object.entries(feature.commands ?? {}))) {
  COMMAND_GROUPS[heading] = [...(COMMAND_GROUPS[heading] ?? []), ...commands];
}

export const COMMANDS: Command[] = Object.values(COMMAND_GROUPS).flat();

export function requireCommand(name: string): Command {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command;
  const names = COMMANDS.filter(({ hidden }) => !hidden).map((candidate) => candidate.name);
  throw new UsageError(`There is no command ${name}. ${suggest(name, names)}`);
}
