import * as z from 'zod';
import { callCommand, connect, requireSameProtocol } from '../../../api/client.ts';
import { ensureServer } from '../../../api/launcher.ts';
import { duration } from '../../../config/schema/values.ts';
import { UserError } from '../../../support/errors.ts';
import { inert } from '../../../support/text.ts';
import { defineCommand, type FilesCall } from '../../../team/command.ts';
import { destinationOf } from '../../changes/index.ts';
import { BacklogHistory } from '../history.ts';
import { type Overview, overviewOf } from '../overview.ts';
import { requireStartable, type Wishes } from '../start.ts';
import { runStart, runStop } from './control.ts';
import { Display } from './display.ts';
import { follow } from './follow.ts';
import { itemLines, listPath, runLines, tally } from './summary.ts';

const COUNT_HELP = 'give a whole number, from 1';
const TOKENS_HELP = 'give a number, such as 500k or 20M';
const SIZES: Record<string, number> = { k: 1e3, m: 1e6 };

const count = z
  .string(COUNT_HELP)
  .regex(/^[1-9]\d{0,8}$/, COUNT_HELP)
  .transform(Number);

const tokens = z
  .string(TOKENS_HELP)
  .regex(/^\d{1,12}(?:\.\d+)?[km]?$/i, TOKENS_HELP)
  .transform((text) => Number.parseFloat(text) * (SIZES[text.slice(-1).toLowerCase()] ?? 1))
  .refine((amount) => amount >= 1, TOKENS_HELP);

const input = z.object({
  file: z.string().optional().describe('the backlog (default: feature_list.json)'),
  workflow: z.string().optional().describe("each item's workflow (default: feature, else the first)"),
  jobs: count.optional().describe('build up to this many independent items side by side (default: 1)'),
  pr: z
    .boolean()
    .default(false)
    .describe('push each item that passes and open a pull request, instead of committing it'),
  maxItems: count.optional().describe('stop after this many items'),
  maxAttempts: count.prefault('2').describe('how many tries an item gets'),
  maxTime: duration.optional().describe('stop after this long, such as 8h'),
  maxTokens: tokens.optional().describe('stop after this many tokens, such as 20M'),
  retry: z.boolean().default(false).describe('after a stop, also try again the items that had been given up'),
  detach: z.boolean().default(false).describe('start it, and return at once'),
  stop: z.boolean().default(false).describe('stop the run that is on'),
  json: z.boolean().optional(),
});

type RunInput = z.output<typeof input>;

interface RunOutput extends Overview {
  /** Whether the command stayed to the end of the run. */
  followed: boolean;
}

export const run = defineCommand({
  name: 'run',
  summary: 'Work through a backlog unattended, and commit each item that passes on the current branch',
  where: 'files',
  shellOnly: true,
  personOnly: true,
  input,
  positional: ['file'],
  run: drive,
  print(output) {
    // At the end, an item that still waits does so for one that failed.
    const shown = [
      'published',
      'failed',
      'parked',
      'interrupted',
      ...(output.run?.ending?.cause === 'finished' ? ['waiting'] : []),
    ];
    const troubled = output.items.filter(({ state }) => shown.includes(state));
    const hint =
      output.run?.ending === null ? ['`agentteam run` follows it, and `agentteam run --stop` stops it.'] : [];
    const items = troubled.length > 0 ? ['', ...itemLines(troubled)] : [];
    return [...items, '', tally(output), ...runLines(output), ...hint].join('\n');
  },
  failed: ({ followed, passed, published, skipped, total, run: last }) =>
    followed && (passed + published + skipped < total || last?.ending?.cause === 'fault'),
});

/** The server does the work. This asks for it, and shows how it goes. */
async function drive(input: RunInput, { project, records, cwd, caller }: FilesCall): Promise<RunOutput> {
  const projectState = () => ({ project, ...records() });
  const backlog = projectState().history.of(BacklogHistory);
  if (input.stop) {
    // A run whose server has died would go on with the next one.
    const client = backlog.active ? await ensureServer(project.root, () => project) : await connect(project.root);
    const answer = client && (await callCommand(client, runStop.name, {}, caller).finally(client.close));
    if (!(answer as { stopped: boolean } | null)?.stopped) throw new UserError('No run is on.');
    return { ...overviewOf(projectState()), followed: false };
  }

  const { workflow, maxAttempts: attempts, maxItems: items, maxTime: ms, maxTokens: tokens, jobs, pr, retry } = input;
  const file = listPath(project.root, cwd, input.file);
  const wishes: Wishes = { file, workflow, attempts, jobs, pr, items, ms, tokens, retry };
  if (backlog.active && input.file !== undefined && backlog.active.file !== file)
    throw new UserError(`A run of ${backlog.active.file} is on. \`agentteam run --stop\` stops it.`);
  // A mistake is reported before any agent is started.
  if (!backlog.active) {
    const { checkout, warnings } = await requireStartable(project, backlog, wishes);
    if (pr) await destinationOf(checkout.repository, { base: checkout.branch });
    warn(warnings);
  }

  const display = new Display(input.json ? process.stderr : process.stdout);
  const watch = follow(project, display, caller);
  const client = await ensureServer(project.root, () => project);
  requireSameProtocol(client);
  // A run that the new server has taken up, and even finished by now, is not started again.
  const answer = backlog.active
    ? null
    : await callCommand(client, runStart.name, wishes, caller).catch((error) => {
        client.close();
        throw error;
      });
  const { started = false, warnings = [] } = (answer ?? {}) as { started?: boolean; warnings?: string[] };
  warn(warnings);
  if (!started) display.line('A run is on already, and keeps the options that it began with.');
  if (input.detach) client.close();
  else await watch(client);
  return { ...overviewOf(projectState()), followed: !input.detach };
}

function warn(warnings: string[]): void {
  for (const warning of warnings) process.stderr.write(`Warning: ${inert(warning)}\n`);
}
