import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { parse } from 'yaml';
import { type AgentEntry, agentEntry, BUILT_IN_AGENTS, builtInBehind, mergeEntries } from '../config/schema/agents.ts';
import { EXTERNAL } from '../config/schema/external.ts';
import { UserError } from '../support/errors.ts';
import { packageRoot } from '../support/install.ts';
import { suggest } from '../support/text.ts';
import { ADAPTERS } from './adapters/all.ts';
import { buildProfile } from './build-profile.ts';
import type { Profile } from './profile.ts';

/** Each file is read as the process starts, since the install may be replaced while it runs. Few are ever parsed. */
const SHIPPED = new Map(
  BUILT_IN_AGENTS.map((name) => {
    const text = readFileSync(join(packageRoot, 'src/agents/profiles', `${name}.yaml`), 'utf8');
    let entry: AgentEntry | undefined;
    return [name, (): AgentEntry => (entry ??= agentEntry.parse(parse(text)))];
  }),
);

/** No program is started and nothing is typed. */
const NO_PANE: Profile = {
  ...buildProfile({}),
  takesInstructions: true,
  ignores: [],
  screen: { seesBox: true, rules: [] },
  interrupt: [],
};

/** The profile of a built-in agent or of an entry under `agents`, which is laid over the one that it extends. */
export function profileFor(name: string, entries: Record<string, AgentEntry>): Profile {
  if (name === EXTERNAL) return NO_PANE;
  const own = Object.hasOwn(entries, name) ? entries[name] : undefined;
  const builtIn = builtInBehind(name, entries);
  if (!builtIn && !own) {
    throw new UserError(`There is no agent ${name}. ${suggest(name, [...BUILT_IN_AGENTS, ...Object.keys(entries)])}`);
  }
  const shipped = (builtIn && SHIPPED.get(builtIn)?.()) || {};
  // The built-in install hint does not apply to a command that the user has replaced.
  const base = own?.command ? { ...shipped, install: undefined } : shipped;
  return buildProfile(mergeEntries(base, own ?? {}), builtIn && ADAPTERS[builtIn]);
}

export function installedAgents(names: string[], entries: Record<string, AgentEntry>): string[] {
  return names.filter((name) => which.sync(profileFor(name, entries).command[0] ?? name, { nothrow: true }));
}
