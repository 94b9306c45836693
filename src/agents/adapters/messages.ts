import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import type { Message } from '../profile.ts';
import { ifMissing } from './transcript.ts';

/** Records grow to many megabytes, most of it not for reading. Only this much of the end is looked at. */
const MOST_BYTES = 8 * 2 ** 20;
const MOST_CHARACTERS = 300_000;
/** One long output of a tool must not push out all that was said. */
const LONGEST_MESSAGE = 20_000;

/** The latest messages in a file of JSON lines, oldest first. A message with an `id` replaces an earlier one with it. */
export async function readMessages<Line>(
  file: string | undefined,
  messagesIn: (line: Line) => (Message & { id?: string })[],
): Promise<Message[]> {
  const info = file && (await stat(file).catch(ifMissing(null)));
  if (!info) return [];
  const kept = new Map<unknown, Message>();
  let characters = 0;
  const input = createReadStream(file, { start: Math.max(0, info.size - MOST_BYTES) });
  for await (const line of createInterface({ input })) {
    for (const { id = Symbol(), kind, text } of parse(line, messagesIn)) {
      const shown = clip(text.trimEnd());
      characters += shown.length - (kept.get(id)?.text.length ?? 0);
      if (shown) kept.set(id, { kind, text: shown });
    }
    for (const [id, { text }] of kept) {
      if (characters <= MOST_CHARACTERS) break;
      characters -= text.length;
      kept.delete(id);
    }
  }
  return [...kept.values()];
}

/** The text of a message's content, which is a string or a list of parts. */
export function textIn(content: unknown): string {
  if (Array.isArray(content)) return content.flatMap((part) => textIn(part?.text) || []).join('\n');
  return typeof content === 'string' ? content : '';
}

/** A tool's name with what it was given: the command alone, if it has one. */
export function toolCall(name: string, input: Record<string, unknown> | string): Message {
  const given =
    typeof input === 'string' ? input : (input.command ?? input.cmd ?? Object.values(input).map(wordsOf).join('\n'));
  return { kind: 'call', text: `${name} ${wordsOf(given)}` };
}

function wordsOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function parse<Line, Result extends Message>(line: string, messagesIn: (line: Line) => Result[]): Result[] {
  try {
    return messagesIn(JSON.parse(line)).filter(({ text }) => typeof text === 'string');
  } catch {
    // The format is the agent's. A line that is cut short, or of a shape that we do not know, is skipped.
    return [];
  }
}

function clip(text: string): string {
  if (text.length <= LONGEST_MESSAGE) return text;
  const half = LONGEST_MESSAGE / 2;
  return `${text.slice(0, half)}\n[${text.length - LONGEST_MESSAGE} characters left out]\n${text.slice(-half)}`;
}
