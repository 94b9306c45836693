import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';
import { type Client, stopTeam } from '../api/client.ts';
import { ensureServer } from '../api/launcher.ts';
import { execute } from '../commands/execute.ts';
import { send } from '../commands/tickets/send.ts';
import { doCommand } from '../features/changes/index.ts';
import { loadProject } from '../features/load.ts';
import { TAG_VARIABLE } from '../terminal/process-tag.ts';
import { ADMIN } from '../tickets/address.ts';
import { createProject } from './project.ts';
import { REQUEST, SMALL_CHANGE } from './script.ts';

/** Runs the demo's team in a scratch repository for as long as `watch` takes, and leaves nothing behind. */
export async function withDemo(team: string, watch: (client: Client, root: string) => Promise<unknown>): Promise<void> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'agentteam-demo-')));
  const root = join(scratch, 'shop');
  onExit(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  // Run from a pane of a real team, the demo must not act on that team, nor count as a pane of its own.
  process.env.AGENTTEAM_PROJECT = root;
  delete process.env[TAG_VARIABLE];
  // Worktrees and the lock go with the rest.
  process.env.XDG_STATE_HOME = join(scratch, 'state');
  process.env.XDG_DATA_HOME = join(scratch, 'data');
  await createProject(root, team);
  const call = { caller: ADMIN, cwd: root, write: () => {} };
  await execute(send, { ...REQUEST, role: loadProject(root).roles[0]?.id }, call);
  try {
    // With us as its owner, the team stops even if we are killed.
    const client = await ensureServer(root, loadProject, ['--owner', String(process.pid)]);
    await execute(doCommand, { text: SMALL_CHANGE }, call);
    await watch(client, root);
  } finally {
    await stopTeam(root);
  }
}
