import { createReadStream, realpathSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { requireRoot } from '../api/current-root.ts';
import { OUTBOX_VARIABLE } from '../api/environment.ts';
import { instructionsFile } from '../config/instructions.ts';
import { loadProject } from '../features/load.ts';
import { messageOf, UsageError, UserError } from '../support/errors.ts';
import { decode } from '../support/text.ts';
import { past } from '../support/time.ts';
import { isPerson } from '../tickets/address.ts';
import { MAX_TICKET_BYTES } from '../tickets/file.ts';

/** Turns `--body-file` into `body`. */
export async function readBody(
  { bodyFile, ...given }: Record<string, unknown>,
  caller: string,
): Promise<Record<string, unknown>> {
  if (typeof bodyFile !== 'string') return given;
  if (given.body !== undefined) throw new UsageError('Give either --body or --body-file, not both.');
  try {
    if (bodyFile !== '-' && !isPerson(caller)) requireOwnDraft(bodyFile, caller);
    return {
      ...given,
      body: decode(await buffer(limited(bodyFile === '-' ? process.stdin : createReadStream(bodyFile)))),
    };
  } catch (error) {
    throw new UserError(`The body could not be read from ${bodyFile}: ${messageOf(error)}`);
  }
}

/**
 * An agent runs our commands with no dialog, so we must not read for it what the person's rules keep from it. We cannot
 * ask for those rules. So a role may pass only what looks like its own report.
 */
function requireOwnDraft(path: string, role: string): void {
  // Such as /dev/stdin, which the agent's own shell has opened.
  if (statSync(path).isFIFO() || path === '/dev/stdin') return;
  const file = realpathSync(path);
  const isText = /\.(?:md|markdown|txt)$/i.test(file) || dirname(file) === realpathSync(tmpdir());
  if (isText && !basename(file).startsWith('.') && statSync(file).mtimeMs >= startOf(role)) return;
  throw new Error('a role may pass only a .md or .txt file that it has just written. Write one, or use --body.');
}

/** A role's instructions are written each time that it starts. */
function startOf(role: string): number {
  // On another machine there is no config, and the outbox is among the logs.
  const outbox = process.env[OUTBOX_VARIABLE];
  const workspace = outbox ? { logs: dirname(outbox) } : loadProject(requireRoot(process.cwd())).workspace;
  const written = statSync(instructionsFile({ workspace }, { id: role }), { throwIfNoEntry: false })?.mtimeMs;
  return past(written ?? 0, Date.now());
}

async function* limited(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > MAX_TICKET_BYTES) throw new Error('a ticket may be 1 MB at most.');
    yield chunk;
  }
}
