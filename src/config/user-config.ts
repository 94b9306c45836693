import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { AgentEntry } from './schema/agents.ts';
import { userConfig } from './schema/keys.ts';
import { readSettings } from './settings.ts';

/** The entries under `agents` in the person's own config, which holds for every project. */
export function ownAgents(): Record<string, AgentEntry> {
  const file = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'agentteam', 'config.yaml');
  return existsSync(file) ? readSettings(file, userConfig).agents : {};
}
