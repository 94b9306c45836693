import { basename, join } from 'node:path';
import { nearMissesOf } from '../../src/board/near-misses.ts';
import { readAllRecords } from '../../src/features/load.ts';
import { workspaceAt } from '../../src/tickets/workspace.ts';
import { scratch } from '../support/scratch.ts';

export const TEAM = ['PM01', 'DEV01', 'DEV02', 'QA01'];

/** Reads a workspace that has no journal. A name with no folder is in `tasks/`, and `@` stands for `TASK-20260105-`. */
export function read(files: Record<string, string | Uint8Array>, roles = TEAM, folder = 'ai_team') {
  const whole = (name: string) => name.replace('@', 'TASK-20260105-');
  const entries = Object.entries(files).map(([name, text]) => [
    join(folder, name.includes('/') ? '' : 'tasks', whole(name)),
    text,
  ]);
  const root = scratch(Object.fromEntries(entries));
  const workspace = workspaceAt(join(root, folder));
  const again = () => {
    const records = readAllRecords(workspace, roles);
    return {
      ...records,
      entries: [...records.board.values()],
      entry: (id: string) => records.board.get(whole(id)),
      misses: nearMissesOf(records).map((miss) => ({ ...miss, name: miss.likely && basename(miss.likely) })),
    };
  };
  return { root, workspace, again, ...again() };
}

export const front = (fields: string, body = '# Title') =>
  `---\n${fields.replaceAll('@', 'TASK-20260105-')}\n---\n${body}\n`;
