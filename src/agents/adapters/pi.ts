import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter, LaunchRequest, Prepared } from '../profile.ts';
import { TranscriptReader, totalUsage } from './transcript.ts';
import { inHome } from './user-settings.ts';

interface Line {
  id: string;
  message?: {
    usage?: { input: number; output: number; cacheRead: number; cacheWrite: number; cost: { total: number } };
  };
}

const reader = new TranscriptReader<Line>((transcript, { id, message }) => {
  if (!message?.usage) return;
  const { input, output, cacheRead: cached, cacheWrite, cost } = message.usage;
  transcript.answers.set(id, { input: input + cacheWrite, cached, output, cost: cost.total });
});

export const pi: Adapter = { prepare, usageIn: async (files) => totalUsage(await reader.read(files)) };

/** Given our flag, Pi no longer looks for the user's own addition to its system prompt. */
function prepare({ env }: LaunchRequest): Prepared {
  const own = join(env.PI_CODING_AGENT_DIR || inHome(env, '.pi/agent'), 'APPEND_SYSTEM.md');
  return { values: { own_instructions: existsSync(own) ? own : undefined } };
}
