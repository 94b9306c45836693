import * as z from 'zod';
import { isUnfinished } from '../../board/entry.ts';
import { requireRole } from '../../config/project.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import { defineCommand } from '../../team/command.ts';
import { sent } from '../../team/command-arguments.ts';
import { writeNote } from '../../team/notes.ts';
import { roleArgument } from './role-argument.ts';

const TITLE_LENGTH = 80;

export const tell = defineCommand({
  name: 'tell',
  summary: "Say something to a role when it is next at rest. It is noted on its task's thread",
  where: 'files',
  input: z.object({ role: roleArgument, text: z.string().trim().min(1, 'it must not be empty').describe('the words') }),
  positional: ['role', 'text'],
  run({ role, text }, { project, records, caller }) {
    const { id: to } = requireRole(project, role);
    const now = records();
    const about =
      currentTasks(now).get(to) ?? [...now.board.values()].findLast((task) => task.holder === to && isUnfinished(task));
    const title = [...(text.split('\n', 1)[0] ?? '')].slice(0, TITLE_LENGTH).join('');
    return sent(project, writeNote(project, { from: caller, to, about, title, body: title === text ? '' : text }));
  },
  print: ({ file }) => file,
});
