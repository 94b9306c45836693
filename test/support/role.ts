import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from './wait.ts';

export const SCRIPTED_AGENT = {
  command: [process.execPath, new URL('agent.mjs', import.meta.url).pathname],
  screen: { input: '^>(.*)$', working: 'esc to interrupt', dialog: 'Allow this command\\?', limit: 'usage limit' },
};

/** The same agent, with a hook that takes messages in mid-turn. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: it is a profile's placeholder
export const HOOKED_AGENT = { ...SCRIPTED_AGENT, mid_turn: true, env: { SCRIPT_HOOK: '${message_hook}' } };

export function readJsonLines(path: string) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.filter((line) => line.endsWith('}')).map((line) => JSON.parse(line));
}

/** The test's side of one scripted agent: what it was given, and a way to make it awkward. */
export function scriptedRole(folder: string, id: string) {
  const events = () => readJsonLines(join(folder, `${id}.log`));
  const values = (field: string) => events().flatMap((event) => (field in event ? [event[field]] : []));
  return {
    events,
    values,
    get prompts(): string[] {
      return values('prompt');
    },
    get pid(): number {
      return values('started').at(-1);
    },
    waitForPrompt: (part: string): Promise<string> =>
      until(
        () => values('prompt').find((prompt) => prompt.includes(part)),
        () => `${id} to get ${part}. It got: ${JSON.stringify(values('prompt'))}`,
      ),
    /** Has it run a shell command, as an agent's tool would. */
    async run(command: string): Promise<{ status: number; output: string }> {
      await this.order({ run: command });
      return values('ran').at(-1);
    },
    /** Gives an order that agent.mjs knows, and waits until it has been carried out. */
    async order(order: {
      set?: object;
      say?: string;
      exit?: number;
      daemon?: boolean;
      enter?: boolean;
      tool?: object;
      run?: string;
    }) {
      await until(
        () => values('started').length,
        () => `${id} to start`,
      );
      const orders = join(folder, `${id}.orders`);
      appendFileSync(orders, `${JSON.stringify(order)}\n`);
      const count = readJsonLines(orders).length;
      if (order.exit === undefined)
        await until(
          () => values('obeyed').includes(count),
          () => `${id} to obey`,
        );
    },
  };
}
