import { join } from 'node:path';
import { messageOf, UserError } from '../../support/errors.ts';
import { messageHookIn } from '../message-hook.ts';
import type { Adapter, ConversationQuery, LaunchRequest, Message, Prepared, Usage } from '../profile.ts';
import { readMessages, textIn, toolCall } from './messages.ts';
import { type Permissions, permissionFor } from './opencode-rules.ts';
import { TranscriptReader, totalUsage } from './transcript.ts';
import { parseJsonc } from './user-settings.ts';

// OpenCode keeps its records in a database, and reports a failed turn as plain rest. A plugin, loaded into this one
// process, writes down its sessions, tokens and messages, and reports an error to the terminal as a child record.

/** The id of that record. */
const ERROR_RECORD = 'agentteam-error';

const plugin = (log: string): string => String.raw`import { appendFileSync } from 'node:fs';

const note = (line) => appendFileSync(${JSON.stringify(log)}, JSON.stringify(line) + '\n');
const report = (state, text = '') => {
  const message = Buffer.from(text.slice(0, 400)).toString('base64');
  appendFileSync(1, '\x1b]7501;state=' + state + ':id=${ERROR_RECORD}:msg=' + message + '\x1b\\');
};

export default {
  id: 'agentteam',
  setup({ data }) {
    const isMain = (id) => !data.session.get(id)?.parentID;
    const spent = ({ id, data: { tokens, cost } }) => tokens && note({ id, tokens, cost });
    const said = (pick) => ({ data: event }) => isMain(event.sessionID) && note(pick(event));
    const stops = [
      data.on('session.inbox.enqueued', said(({ item }) => ({ prompt: item.payload?.text }))),
      data.on('session.text.ended', said(({ text }) => ({ answer: text }))),
      data.on('session.tool.called', said(({ input }) => ({ call: input }))),
      data.on('session.tool.success', said(({ content }) => ({ output: content?.map(({ text }) => ({ text })) }))),
      data.on('session.step.ended', spent),
      data.on('session.step.failed', spent),
      data.on('session.execution.started', ({ data: { sessionID } }) => {
        report('clear');
        if (isMain(sessionID)) note({ session: sessionID });
      }),
      data.on('session.execution.failed', ({ data: { sessionID, error } }) => {
        if (isMain(sessionID)) report('error', [error.status, error.type, error.message].filter(Boolean).join(' '));
      }),
    ];
    return () => stops.forEach((stop) => stop());
  },
};
`;

/** The half that runs in its server hands over messages in mid-turn. A sub-agent's session has a parent, and gets none. */
const serverPlugin = (messages: string): string => `import { createRequire } from 'node:module';

const { take } = createRequire(import.meta.url)(${JSON.stringify(messages)});

export default {
  id: 'agentteam',
  async setup({ tool, session }) {
    await tool.hook('execute.after', async ({ sessionID }) => {
      const message = !(await session.get({ sessionID })).parentID && take();
      if (message) await session.synthetic({ sessionID, text: message.text, description: message.summary, delivery: 'steer' });
    });
  },
};
`;

interface Config extends Permissions {
  instructions?: string[];
  plugins?: unknown[];
}

interface Line {
  session?: string;
  id: string;
  cost: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

const reader = new TranscriptReader<Line>((transcript, { session, id, cost, tokens }) => {
  transcript.session = session ?? transcript.session;
  if (!tokens) return;
  const { input, output, reasoning, cache } = tokens;
  transcript.answers.set(id, { input: input + cache.write, cached: cache.read, output: output + reasoning, cost });
});

export const opencode: Adapter = { prepare, findConversation, usage, messages };

/** OpenCode lays the two settings over the user's files. What their variables held already is kept too. */
function prepare(request: LaunchRequest): Prepared {
  const { role, env, instructionsFile, privateFolder, conversation, resume } = request;
  const folder = join(privateFolder, 'opencode-plugin');
  const own = ownConfig(env, 'OPENCODE_CONFIG_CONTENT');
  const config = {
    ...own,
    ...(role.model && { model: role.model }),
    instructions: [...(own.instructions ?? []), instructionsFile],
    plugins: [...(own.plugins ?? []), folder],
    permission: permissionFor(request, own),
  };
  // Its tabs are shared by all who work in a folder, so they would put other roles' sessions into this pane.
  const cli = { ...ownConfig(env, 'OPENCODE_CLI_CONFIG_CONTENT'), tabs: { mode: 'off' } };
  const session = resume ?? `ses_${conversation.replaceAll('-', '')}`;
  return {
    values: { session, config: JSON.stringify(config), cli_config: JSON.stringify(cli) },
    files: {
      [join(folder, 'index.js')]: serverPlugin(messageHookIn(privateFolder).module),
      [join(folder, 'tui.js')]: plugin(logFile(request)),
    },
  };
}

function ownConfig(env: NodeJS.ProcessEnv, variable: string): Config {
  try {
    return parseJsonc(env[variable] || '{}') ?? {};
  } catch (error) {
    throw new UserError(`${variable} is not JSON: ${messageOf(error)}`);
  }
}

async function findConversation(query: ConversationQuery): Promise<string | null> {
  return (await reader.read([logFile(query)]))[0]?.session ?? null;
}

async function usage(query: ConversationQuery): Promise<Usage | null> {
  return totalUsage(await reader.read([logFile(query)]));
}

function logFile({ privateFolder, conversation }: ConversationQuery): string {
  return join(privateFolder, `${conversation}.jsonl`);
}

/** What the plugin notes. */
interface Said {
  prompt?: string;
  answer?: string;
  call?: Record<string, unknown>;
  output?: unknown;
}

function messages(query: ConversationQuery): Promise<Message[]> {
  return readMessages(logFile(query), ({ prompt, answer, call, output }: Said): Message[] => {
    if (call) return [toolCall('tool', call)];
    if (output) return [{ kind: 'output', text: textIn(output) }];
    return [{ kind: prompt ? 'prompt' : 'answer', text: prompt ?? answer ?? '' }];
  });
}
