import { join } from 'node:path';
import { messageHookIn } from '../message-hook.ts';
import type { Adapter, LaunchRequest, Message, Prepared } from '../profile.ts';
import { readMessages, toolCall } from './messages.ts';
import { TranscriptReader, totalUsage } from './transcript.ts';
import { parseJsonc, userSettings } from './user-settings.ts';

interface Line {
  uuid: string;
  usageMetadata?: { promptTokenCount: number; candidatesTokenCount: number; cachedContentTokenCount?: number };
}

const reader = new TranscriptReader<Line>((transcript, { uuid, usageMetadata }) => {
  if (!usageMetadata) return;
  const { promptTokenCount, candidatesTokenCount: output, cachedContentTokenCount: cached = 0 } = usageMetadata;
  transcript.answers.set(uuid, { input: promptTokenCount - cached, cached, output, cost: null });
});

export const qwen: Adapter = { prepare, messagesIn, usageIn: async (files) => totalUsage(await reader.read(files)) };

interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: { name: string; args: Record<string, unknown> };
  functionResponse?: { response?: { output?: string } };
}

function messagesIn(file: string | undefined): Promise<Message[]> {
  return readMessages(file, ({ type, message }: { type: string; message: { parts: Part[] } }) =>
    message.parts.flatMap(({ text = '', thought, functionCall, functionResponse }): Message[] => {
      if (functionCall) return [toolCall(functionCall.name, functionCall.args)];
      if (functionResponse) return [{ kind: 'output', text: functionResponse.response?.output ?? '' }];
      return thought ? [] : [{ kind: type === 'user' ? 'prompt' : 'answer', text }];
    }),
  );
}

const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/QwenCode' : '/etc/qwen-code';

/** It takes hooks only from files of settings. Ours stands in for the system's defaults, so it holds those too. */
function prepare({ env, privateFolder }: LaunchRequest): Prepared {
  const system = env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(SYSTEM_FOLDER, 'system-defaults.json');
  const own = userSettings<{ hooks: Record<string, unknown[]> }>(system, parseJsonc);
  const ours = { hooks: [{ type: 'command', command: messageHookIn(privateFolder).command() }] };
  const added = ['PostToolUse', 'PostToolUseFailure'].map((event) => [event, [...(own.hooks?.[event] ?? []), ours]]);
  const file = join(privateFolder, 'qwen-defaults.json');
  const settings = { ...own, hooks: { ...own.hooks, ...Object.fromEntries(added) } };
  return { values: { defaults_file: file }, files: { [file]: JSON.stringify(settings) } };
}
