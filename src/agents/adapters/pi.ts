import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter, LaunchRequest, Message, Prepared } from '../profile.ts';
import { readMessages, textIn, toolCall } from './messages.ts';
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

export const pi: Adapter = { prepare, messagesIn, usageIn: async (files) => totalUsage(await reader.read(files)) };

/** Given our flag, Pi no longer looks for the user's own addition to its system prompt. */
function prepare({ env }: LaunchRequest): Prepared {
  const own = join(env.PI_CODING_AGENT_DIR || inHome(env, '.pi/agent'), 'APPEND_SYSTEM.md');
  return { values: { own_instructions: existsSync(own) ? own : undefined } };
}

interface Said {
  message: { role: string; content: string | { type: string; name: string; arguments: Record<string, unknown> }[] };
}

const KINDS: Record<string, Message['kind']> = { user: 'prompt', assistant: 'answer', toolResult: 'output' };

function messagesIn(file: string | undefined): Promise<Message[]> {
  return readMessages(file, ({ message: { role, content } }: Said): Message[] => {
    const kind = KINDS[role];
    const calls = typeof content === 'string' ? [] : content.filter(({ type }) => type === 'toolCall');
    return kind ? [{ kind, text: textIn(content) }, ...calls.map((call) => toolCall(call.name, call.arguments))] : [];
  });
}
