import which from 'which';
import { type AgentEntry, BUILT_IN_AGENTS, type BuiltInAgent } from '../config/schema/agents.ts';
import { EXTERNAL } from '../config/schema/external.ts';
import { UserError } from '../support/errors.ts';
import { suggest } from '../support/text.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { plainCommand, screenReader } from './custom.ts';
import { external } from './external.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import type { Profile } from './profile.ts';

export const BUILT_IN: Record<BuiltInAgent, Profile> = { claude, codex, gemini, opencode };

const KEYS = { Escape: '\x1b', 'C-c': '\x03' };

/** The profile of a built-in agent, or of an entry under `agents`. */
export function profileFor(name: string, entries: Record<string, AgentEntry>): Profile {
  if (name === EXTERNAL) return external;
  const entry = Object.hasOwn(entries, name) ? entries[name] : undefined;
  const builtIn = entry?.extends ?? BUILT_IN_AGENTS.find((known) => known === name);
  const base = builtIn ? BUILT_IN[builtIn] : entry?.command && plainCommand(entry.command);
  if (!base) {
    throw new UserError(`There is no agent ${name}. ${suggest(name, [...BUILT_IN_AGENTS, ...Object.keys(entries)])}`);
  }
  return {
    ...base,
    ...(entry?.command && { command: entry.command, install: undefined }),
    ...(entry?.interrupt && { interrupt: [KEYS[entry.interrupt]] }),
    ...(entry?.screen && screenReader(entry.screen)),
  };
}

export function installedAgents(): BuiltInAgent[] {
  return BUILT_IN_AGENTS.filter((name) => which.sync(BUILT_IN[name].command[0] ?? name, { nothrow: true }));
}
