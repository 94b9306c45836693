import type { Adapter, Message } from '../profile.ts';
import { readMessages, toolCall } from './messages.ts';
import { TranscriptReader, totalUsage } from './transcript.ts';

interface Line {
  uuid: string;
  usageMetadata?: { promptTokenCount: number; candidatesTokenCount: number; cachedContentTokenCount?: number };
}

const reader = new TranscriptReader<Line>((transcript, { uuid, usageMetadata }) => {
  if (!usageMetadata) return;
  const { promptTokenCount, candidatesTokenCount: output, cachedContentTokenCount: cached = 0 } = usageMetadata;
  transcript.answers.set(uuid, { input: promptTokenCount - cached, cached, output, cost: null });
});

export const qwen: Adapter = { messagesIn, usageIn: async (files) => totalUsage(await reader.read(files)) };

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
