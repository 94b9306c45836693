import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { agentEntries } from '../../src/config/schema/agents.ts';
import { REPOSITORY } from './sandbox.ts';

/** The entries under `agents` in the examples of docs/profiles.md, as a reader would copy them. */
export function manualEntries() {
  const page = readFileSync(join(REPOSITORY, 'docs/profiles.md'), 'utf8');
  const examples = Array.from(page.matchAll(/^```yaml\n(.*?)^```/gms), ([, text]) => parse(text).agents);
  return Object.assign({}, ...examples);
}

/** The same, as the config reads them. */
export const manualAgents = () => agentEntries.parse(manualEntries());
