import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from 'shlex';
import type { Adapter, ConversationQuery, LaunchRequest, Message, Prepared, Usage } from '../profile.ts';
import { CLAUDE_ALLOW_HOOK } from './allow-hook.ts';
import { readMessages, textIn, toolCall } from './messages.ts';
import { ifMissing, TranscriptReader, totalUsage, transcriptsBelow } from './transcript.ts';
import { inHome } from './user-settings.ts';

interface Line {
  type: string;
  sessionId: string;
  message: { id: string; usage: Record<string, number | undefined> };
}

const reader = new TranscriptReader<Line>((transcript, { type, sessionId, message }) => {
  if (type === 'user') transcript.session = sessionId;
  if (type !== 'assistant') return;
  const { input_tokens = 0, output_tokens = 0 } = message.usage;
  const { cache_creation_input_tokens: written = 0, cache_read_input_tokens: cached = 0 } = message.usage;
  transcript.answers.set(message.id, { input: input_tokens + written, cached, output: output_tokens, cost: null });
});

/** Where a hook notes each session that the pane begins, since /clear begins one under a name of Claude's own. */
function sessionLog({ privateFolder, conversation }: ConversationQuery): string {
  return join(privateFolder, `${conversation}.sessions`);
}

export const claude: Adapter = { prepare, findConversation, usage, messages };

function prepare(request: LaunchRequest): Prepared {
  const hook = join(request.privateFolder, 'claude-allow.cjs');
  const values = {
    note_session_hook: `cat >> ${quote(sessionLog(request))}`,
    allow_hook: [process.execPath, hook].map(quote).join(' '),
  };
  return { values, files: { [hook]: CLAUDE_ALLOW_HOOK } };
}

async function findConversation(query: ConversationQuery): Promise<string | null> {
  const latest = (await sessions(query)).slice(-1);
  const found = await reader.read((await places(query, latest)).map((place) => `${place}.jsonl`));
  return found.some(({ session }) => session) ? (latest[0] ?? null) : null;
}

async function usage(query: ConversationQuery): Promise<Usage | null> {
  const all = await places(query, [...new Set(await sessions(query))]);
  const subagents = await Promise.all(all.map(transcriptsBelow));
  return totalUsage(await reader.read([...all.map((place) => `${place}.jsonl`), ...subagents.flat()]));
}

async function sessions(query: ConversationQuery): Promise<string[]> {
  const log = await readFile(sessionLog(query), 'utf8').catch(ifMissing(''));
  return [query.conversation, ...Array.from(log.matchAll(/"session_id":"([\w-]+)"/g), ([, id = '']) => id)];
}

/** Where these sessions may be. We do not rely on how Claude names a project's folder, so every one is tried. */
async function places({ env }: ConversationQuery, ids: string[]): Promise<string[]> {
  const projects = join(env.CLAUDE_CONFIG_DIR || inHome(env, '.claude'), 'projects');
  const names = await readdir(projects).catch(ifMissing([]));
  return names.flatMap((name) => ids.map((id) => join(projects, name, id)));
}

interface Said {
  type: string;
  isMeta?: boolean;
  message: {
    content: string | { type: string; text: string; name: string; input: Record<string, unknown>; content: unknown }[];
  };
}

async function messages(query: ConversationQuery): Promise<Message[]> {
  const latest = await places(query, (await sessions(query)).slice(-1));
  const found = await reader.read(latest.map((place) => `${place}.jsonl`));
  return readMessages(found.at(-1)?.file, ({ type, isMeta, message }: Said): Message[] => {
    if (isMeta || (type !== 'user' && type !== 'assistant')) return [];
    const kind = type === 'user' ? 'prompt' : 'answer';
    if (typeof message.content === 'string') return [{ kind, text: message.content }];
    return message.content.map((part) => {
      if (part.type === 'tool_use') return toolCall(part.name, part.input);
      return part.type === 'tool_result' ? { kind: 'output', text: textIn(part.content) } : { kind, text: part.text };
    });
  });
}
