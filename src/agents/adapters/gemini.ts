import { basename, dirname, join } from 'node:path';
import type { Adapter, ConversationQuery, LaunchRequest, Message, Prepared, Usage } from '../profile.ts';
import { markedTranscripts, markerIn, startMarker } from './marker.ts';
import { readMessages, textIn, toolCall } from './messages.ts';
import { TranscriptReader, totalUsage, transcriptsBelow } from './transcript.ts';
import { inHome, parseJsonc, userSettings } from './user-settings.ts';

interface Line {
  sessionId?: string;
  id: string;
  type?: string;
  content: { text?: string }[];
  tokens?: { input: number; cached: number; output: number; thoughts: number; tool: number };
}

const reader = new TranscriptReader<Line>((transcript, { sessionId, id, type, content, tokens }) => {
  transcript.session ??= sessionId ?? null;
  const text = (type === 'user' && content[0]?.text) || '';
  if (text.startsWith('<session_context>')) transcript.conversation ??= markerIn(text);
  if (!tokens) return;
  const { input, cached, output, thoughts, tool } = tokens;
  transcript.answers.set(id, { input: input + tool - cached, cached, output: output + thoughts, cost: null });
});

function geminiHome(env: NodeJS.ProcessEnv): string {
  return env.GEMINI_CLI_HOME ? join(env.GEMINI_CLI_HOME, '.gemini') : inHome(env, '.gemini');
}

export const gemini: Adapter = { prepare, findConversation, usage, messages };

function prepare(request: LaunchRequest): Prepared {
  const { env, privateFolder, resume } = request;
  const home = geminiHome(env);
  const { policyPaths } = userSettings<{ policyPaths: string[] }>(join(home, 'settings.json'), parseJsonc);
  const opening = join(privateFolder, 'gemini-opening.jsonl');
  const values = {
    own_policy: policyPaths?.length ? policyPaths : [join(home, 'policies')],
    opening_file: resume ? undefined : opening,
  };
  return { values, files: { ...startMarker(request), [opening]: openingOf(request) } };
}

/**
 * A Gemini that starts deletes each session of its folder in which nothing has been said, even one that is open in
 * another pane. What is said there afterwards cannot be resumed or counted. So ours begin with something said.
 */
function openingOf({ role, conversation }: LaunchRequest): string {
  const timestamp = new Date().toISOString();
  const lines = [
    // It replaces both values as it imports the file.
    { sessionId: conversation, projectHash: conversation },
    { id: 'opening', timestamp, type: 'user', content: [{ text: `This is the conversation of ${role.id}.` }] },
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** Gemini saves a session as it starts, but will not resume one in which nothing was said. */
async function findConversation(query: ConversationQuery): Promise<string | null> {
  const latest = (await markedTranscripts(query, reader, (await chats(query)).filter(isMain))).at(-1);
  return latest?.answers.size ? latest.session : null;
}

async function usage(query: ConversationQuery): Promise<Usage | null> {
  const files = await chats(query);
  const own = await markedTranscripts(query, reader, files.filter(isMain));
  // A sub-agent's chat is in a folder named for the session that started it.
  const subagents = files.filter((file) => own.some(({ session }) => session === basename(dirname(file))));
  return totalUsage([...own, ...(await reader.read(subagents))]);
}

function isMain(file: string): boolean {
  return basename(dirname(file)) === 'chats';
}

async function chats({ env, role }: ConversationQuery): Promise<string[]> {
  const home = geminiHome(env);
  const { projects } = userSettings<{ projects: Record<string, string> }>(join(home, 'projects.json'), JSON.parse);
  const name = projects?.[role.folder];
  return name ? transcriptsBelow(join(home, 'tmp', name, 'chats')) : [];
}

interface Said {
  id: string;
  type?: string;
  content: unknown;
  toolCalls?: {
    name: string;
    args: Record<string, unknown>;
    result?: { functionResponse?: { response?: { output?: string } } }[];
  }[];
}

async function messages(query: ConversationQuery): Promise<Message[]> {
  const latest = (await markedTranscripts(query, reader, (await chats(query)).filter(isMain))).at(-1);
  return readMessages(latest?.file, ({ id, type, content, toolCalls = [] }: Said) => {
    const text = textIn(content);
    if ((type !== 'user' && type !== 'gemini') || text.startsWith('<session_context>')) return [];
    const used = toolCalls.flatMap(({ name, args, result }): Message[] => [
      toolCall(name, args),
      { kind: 'output', text: textIn(result?.[0]?.functionResponse?.response?.output) },
    ]);
    const said: Message = { kind: type === 'user' ? 'prompt' : 'answer', text };
    // It writes a message again each time that it adds to it.
    return [said, ...used].map((message, index) => ({ ...message, id: `${id} ${index}` }));
  });
}
