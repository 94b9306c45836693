import { resolve } from 'node:path';
import { LLMock } from '@copilotkit/aimock';
import { onTestFinished } from 'vitest';
import { AGENTS, type Agent } from './clis.ts';
import { DIALECTS } from './dialects.ts';

export interface Turn {
  /** The role whose instructions the request holds. */
  role: string;
  agent: Agent;
  model: string;
  /** What was last typed into its pane. */
  prompt: string;
  /** The ticket file that the prompt names, as it names it. */
  ticket?: string;
  /** The results of the tools that it has called since. */
  results: string[];
  /** The whole request's text: instructions and conversation. */
  context: string;
}

/** What the model does next, in words that hold for every CLI. */
export type Move =
  | { say: string }
  | { run: string }
  | { start: string }
  | { read: string }
  | { write: string; content: string }
  | { refuse: 'limit' | 'error' };

/** What the stand-in answers to every request, as a provider does to an account that has spent its allowance. */
interface Refusal {
  status: number;
  error: object;
}

/** What the model suggests that the person types next, to a CLI that asks. */
const SUGGESTION = 'run the tests';

const textOf = (content: unknown): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : String(content ?? '');
const typedIn = (content: unknown) =>
  textOf(content)
    .replace(/<(system-reminder|system-update|session_context|current_datetime)>.*?<\/\1>/gs, '')
    .trim();

/** The move that answers the task that a turn's prompt names. */
export const replyTo = ({ ticket }: Turn, body = 'Done', verdict = 'pass'): Move => ({
  run: `agentteam reply ${ticket?.split('/').at(-1)} --verdict ${verdict} --body '${body}'`,
});

/** The next of a turn's moves. After the last, it ends the turn. */
export const nextOf = (turn: Turn, moves: Move[]): Move => moves[turn.results.length] ?? { say: 'Finished.' };

/**
 * A stand-in model on loopback. `decide` gives each role's next move, and may keep it waiting.
 * Side requests, such as for a title, get a word and are not counted in `served`.
 */
export async function standInModel(decide: (turn: Turn) => Move | Promise<Move>) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  const turns: Turn[] = [];
  /** The requests as they were sent. The mock leaves a system message in mid-conversation out of `context`. */
  const bodies: string[] = [];
  const bills: { role: string; input: number; output: number }[] = [];
  mock.on({ predicate: () => true }, async ({ model, messages, tools }) => {
    const context = messages.map(({ content }) => textOf(content)).join('\n');
    // Kimi gets no system prompt from us.
    const role = (/You are (\w+)\. Each colleague/.exec(context) ?? /TASK-\S+-to-(\w+)\.md/.exec(context))?.[1];
    const agent = AGENTS.findLast((name) => tools?.some((tool) => tool.function?.name === DIALECTS[name].tool));
    if (!role || !agent) return { content: 'Title', usage: tokens(7, 1) };

    const start = messages.findLastIndex((message) => message.role === 'user' && typedIn(message.content));
    const prompt = typedIn(messages[start].content);
    if (prompt.startsWith('[SUGGESTION MODE')) return { content: SUGGESTION, usage: tokens(7, 1) };
    const ticket = prompt.match(/\S*TASK-\S+\.md/g)?.at(-1);
    const results = messages.slice(start).flatMap((it) => (it.role === 'tool' ? [textOf(it.content)] : []));
    const turn = { role, agent, model, prompt, ticket, results, context };
    turns.push(turn);

    const move = await decide(turn);
    if ('refuse' in move) {
      const { limit, statuses } = DIALECTS[agent];
      if (move.refuse === 'limit') return { status: statuses?.limit ?? 429, error: limit };
      return { status: statuses?.error ?? 529, error: { type: 'overloaded_error', message: 'Overloaded' } };
    }
    // No two answers cost the same, so one that is counted twice cannot make up for one that is missed.
    const bill = { role, input: 1000 + 17 * bills.length, output: 10 + bills.length };
    bills.push(bill);
    const usage = tokens(bill.input, bill.output);
    if ('say' in move) return { content: move.say, usage };
    const [name, input] = callFor(turn, move);
    return { toolCalls: [{ name, arguments: JSON.stringify(input) }], usage };
  });
  const account = { headers: {} as Record<string, string>, refusal: null as Refusal | null, refused: 0 };
  mock.mount('/v1', {
    async handleRequest(request, response) {
      // A listener of ours would start the stream before the mock has attached its own.
      const chunks: Buffer[] = [];
      const emit = request.emit.bind(request);
      request.emit = (event, ...values) => {
        if (event === 'data') chunks.push(Buffer.from(values[0]));
        if (event === 'end') bodies.push(Buffer.concat(chunks).toString());
        return emit(event, ...values);
      };
      for (const [name, value] of Object.entries(account.headers)) response.setHeader(name, value);
      if (!account.refusal) return false;
      account.refused++;
      request.resume();
      const { status, error } = account.refusal;
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'error', error }));
      return true;
    },
  });
  await mock.start();
  onTestFinished(() => {
    // A turn that is kept waiting must not keep the test waiting too.
    void mock.stop();
  });

  /** The tokens of the answers that a role has been given. */
  const served = (role: string) => {
    const sum = (key: 'input' | 'output') => bills.reduce((all, it) => all + (it.role === role ? it[key] : 0), 0);
    return { input: sum('input'), output: sum('output') };
  };
  return { url: mock.url, turns, bodies, served, account };
}

function callFor({ agent, context }: Turn, move: Exclude<Move, { say: string } | { refuse: string }>) {
  const dialect = DIALECTS[agent];
  if ('run' in move) return dialect.run(move.run);
  if ('start' in move) return dialect.start(move.start);
  // Qwen's tools take only absolute paths, and it tells the model its folder.
  const folder = agent === 'qwen' && /currently working in the [\w ]+:[\s-]*(\S+)/.exec(context)?.[1];
  const pathOf = (path: string) => (folder ? resolve(folder, path) : path);
  return 'read' in move ? dialect.read(pathOf(move.read)) : dialect.write(pathOf(move.write), move.content);
}

function tokens(input: number, output: number) {
  return { input_tokens: input, output_tokens: output, prompt_tokens: input, completion_tokens: output };
}
