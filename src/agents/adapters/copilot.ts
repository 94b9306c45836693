import { join } from 'node:path';
import { quote } from 'shlex';
import { messageHookIn } from '../message-hook.ts';
import type { Adapter, LaunchRequest, Message, Prepared } from '../profile.ts';
import { copilotAllowHook } from './allow-hook.ts';
import { readMessages, toolCall } from './messages.ts';
import { TranscriptReader, totalUsage } from './transcript.ts';

interface Line {
  type: string;
  id: string;
  data: { usage: { inputTokens: number; outputTokens: number; cacheReadTokens?: number } };
}

const reader = new TranscriptReader<Line>((transcript, { type, id, data }) => {
  if (type !== 'session.usage_record') return;
  const { inputTokens, outputTokens: output, cacheReadTokens: cached = 0 } = data.usage;
  transcript.answers.set(id, { input: inputTokens - cached, cached, output, cost: null });
});

export const copilot: Adapter = { prepare, messagesIn, usageIn: async (files) => totalUsage(await reader.read(files)) };

function prepare({ env, privateFolder, allowedCommands }: LaunchRequest): Prepared {
  const hook = join(privateFolder, 'copilot-allow.cjs');
  const values = {
    // The variable that carries our folder of instructions may name some of the user's already.
    instruction_folders: [env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS, privateFolder].filter(Boolean).join(','),
    flat_message_hook: messageHookIn(privateFolder).command('--flat'),
    allow_hook: [process.execPath, hook].map(quote).join(' '),
  };
  return { values, files: { [hook]: copilotAllowHook(allowedCommands) } };
}

interface Said {
  type: string;
  data: { content: string; toolName: string; arguments: Record<string, unknown>; result?: { content: string } };
}

function messagesIn(file: string | undefined): Promise<Message[]> {
  return readMessages(file, ({ type, data }: Said): Message[] => {
    if (type === 'tool.execution_start') return [toolCall(data.toolName, data.arguments)];
    if (type === 'tool.execution_complete') return [{ kind: 'output', text: data.result?.content ?? '' }];
    if (type === 'user.message') return [{ kind: 'prompt', text: data.content }];
    return type === 'assistant.message' ? [{ kind: 'answer', text: data.content }] : [];
  });
}
