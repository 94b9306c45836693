import type { Adapter } from '../profile.ts';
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

export const qwen: Adapter = { usageIn: async (files) => totalUsage(await reader.read(files)) };
