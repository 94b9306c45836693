import { join } from 'node:path';
import { parse } from 'smol-toml';
import type { Adapter, ConversationQuery, LaunchRequest, Message, Prepared, Usage } from '../profile.ts';
import { markedInstructions, markedTranscripts, markerIn, startMarker } from './marker.ts';
import { readMessages, textIn, toolCall } from './messages.ts';
import { type Transcript, TranscriptReader, totalUsage, transcriptsBelow } from './transcript.ts';
import { inHome, userSettings } from './user-settings.ts';

interface Settings {
  developer_instructions: string;
  sandbox_workspace_write: { writable_roots?: string[] };
}

interface Line {
  type: string;
  payload: {
    id: string;
    /** An object for a sub-agent. */
    source: unknown;
    role?: string;
    content: unknown;
    response_id: string;
    usage: { input_tokens: number; cached_input_tokens: number; output_tokens: number };
  };
}

const reader = new TranscriptReader<Line>((transcript, { type, payload }) => {
  if (type === 'session_meta' && typeof payload.source === 'string') transcript.session ??= payload.id;
  if (payload.role === 'developer') transcript.conversation ??= markerIn(JSON.stringify(payload.content ?? ''));
  if (type !== 'token_usage_record') return;
  const { input_tokens, cached_input_tokens: cached, output_tokens: output } = payload.usage;
  transcript.answers.set(payload.response_id, { input: input_tokens - cached, cached, output, cost: null });
});

function codexHome(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME || inHome(env, '.codex');
}

export const codex: Adapter = { prepare, findConversation, usage, messages };

function prepare(request: LaunchRequest): Prepared {
  const { env, sharedFolders, ticketFolders } = request;
  const own = userSettings<Settings>(join(codexHome(env), 'config.toml'), parse);
  const instructions = toml([own.developer_instructions, markedInstructions(request)].filter(Boolean).join('\n\n'));
  const roots = [...(own.sandbox_workspace_write?.writable_roots ?? []), ...sharedFolders];
  const values = {
    developer_instructions: instructions,
    writable_roots: sharedFolders.length > 0 ? toml(roots) : undefined,
    writable_tickets: `{${ticketFolders.map((folder) => `${toml(folder)}="write"`).join(',')}}`,
  };
  return { values, files: startMarker(request) };
}

/** JSON's strings and lists are valid TOML too, except that TOML needs the DEL character escaped. */
function toml(value: string | string[]): string {
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
}

async function findConversation(query: ConversationQuery): Promise<string | null> {
  return (await rollouts(query)).findLast(({ session }) => session)?.session ?? null;
}

async function usage(query: ConversationQuery): Promise<Usage | null> {
  return totalUsage(await rollouts(query));
}

async function rollouts(query: ConversationQuery): Promise<Transcript[]> {
  return markedTranscripts(query, reader, await transcriptsBelow(join(codexHome(query.env), 'sessions')));
}

interface Said {
  type: string;
  payload: {
    type: string;
    role?: string;
    content: unknown;
    name: string;
    arguments?: string;
    input: string;
    output: unknown;
  };
}

async function messages(query: ConversationQuery): Promise<Message[]> {
  const latest = (await rollouts(query)).findLast(({ session }) => session);
  return readMessages(latest?.file, ({ type, payload }: Said): Message[] => {
    if (type !== 'response_item') return [];
    if (payload.type.endsWith('_call_output')) return [{ kind: 'output', text: textIn(payload.output) }];
    if (payload.type.endsWith('_call'))
      return [toolCall(payload.name, payload.arguments ? JSON.parse(payload.arguments) : payload.input)];
    const text = textIn(payload.content);
    // Codex gives the model its own context as if the user had said it.
    if (payload.role === 'user') return /^(?:<\w+>|# AGENTS\.md)/.test(text) ? [] : [{ kind: 'prompt', text }];
    return payload.role === 'assistant' ? [{ kind: 'answer', text }] : [];
  });
}
