import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { KeySettings } from '../config/schema/keys.ts';
import type { KeySource } from '../tui/actions/keymap.ts';

/** Keys are a matter of habit, so the person's own outrank the project's. */
export async function keySources(prefix: string | undefined): Promise<KeySource[]> {
  const file = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'agentteam', 'config.yaml');
  return [
    { file, keys: existsSync(file) ? await readKeys(file) : {} },
    { file: '--prefix', keys: { prefix } },
  ];
}

/** Loaded only for those who have such a file, as the parsers are slow to load. */
async function readKeys(file: string): Promise<KeySettings> {
  const [{ readSettings }, { userConfig }] = await Promise.all([
    import('../config/settings.ts'),
    import('../config/schema/keys.ts'),
  ]);
  return readSettings(file, userConfig).keys;
}
