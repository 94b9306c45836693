// Commits and copied files, on their way over a link.
import { randomUUID } from 'node:crypto';
import { createReadStream, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Project } from '../../config/project.ts';
import { existing, withPack } from '../../git/packs.ts';
import type { Repository } from '../../git/repository.ts';
import { git, runGit } from '../../git/run.ts';
import { UserError } from '../../support/errors.ts';
import { Queues } from '../../support/queues.ts';
import { pathsToCopy } from '../worktrees/index.ts';
import * as contract from './contract.ts';
import type { WorkerLink } from './worker-link.ts';

/** What a role may bring back at once, packed. */
const LARGEST_PACK = 256 * 1024 * 1024;
const FILES_AT_ONCE = 16;

export const commitId = z.string().regex(/^(?:[\da-f]{40}|[\da-f]{64})$/);

/** Gives a host these commits, less what it has. It keeps the first under `name`. */
export async function sendCommits(link: WorkerLink, main: Repository, name: string, commits: string[]): Promise<void> {
  const theirs = await existing(main, z.array(commitId).parse(await link.request(contract.listReceived, undefined)));
  const id = await withPack(main, commits, theirs, (file) => upload(link, file));
  const shallowFile = join(main.commonDir, 'shallow');
  const shallow = existsSync(shallowFile) ? readFileSync(shallowFile, 'utf8') : '';
  await link.request(contract.receivePack, { id, name, commit: commits[0] ?? '', shallow });
}

/** Brings a commit here. Git checks each object as it would in a push from a stranger, and no ref is written. */
export async function fetchCommit(link: WorkerLink, main: Repository, commit: string, known: string[]): Promise<void> {
  const isWhole = async (): Promise<boolean> => {
    const walk = ['rev-list', '--quiet', '--objects', `${commit}^{commit}`, '--not', ...known];
    return (await runGit(main, walk, { accept: [128] })).code === 0;
  };
  if (await isWhole()) return;
  const id = randomUUID();
  await link.request(contract.makePack, { id, commit, known });
  const chunks: Buffer[] = [];
  for (let offset = 0, more = true; more; offset += contract.CHUNK_BYTES) {
    if (offset >= LARGEST_PACK)
      throw new UserError(
        `Its new files come to more than ${LARGEST_PACK / 2 ** 20} MB. Have git ignore the large ones.`,
      );
    const chunk = Buffer.from(z.string().parse(await link.request(contract.download, { id, offset })), 'base64');
    chunks.push(chunk);
    more = chunk.length === contract.CHUNK_BYTES;
  }
  await git(main, ['unpack-objects', '-q', '--strict'], { input: Buffer.concat(chunks) });
  if (!(await isWhole())) throw new UserError(`${link.name} sent only part of a commit.`);
}

/** Gives a host what `copy` and `.worktreeinclude` name, as far as it differs from what is there. */
export async function sendCopies(link: WorkerLink, project: Project, main: Repository): Promise<void> {
  const paths = await pathsToCopy(project, main);
  const files = paths.flatMap((path) => filesAt(main.top, path));
  const needed = new Set(z.array(z.string()).parse(await link.request(contract.listCopies, { paths, files })));
  const queues = new Queues();
  const send = async (file: contract.CopiedFile): Promise<void> => {
    const id = file.target === undefined ? await upload(link, join(main.top, file.path)) : '';
    await link.request(contract.placeCopy, { id, file });
  };
  await Promise.all(
    files.filter(({ path }) => needed.has(path)).map((file) => queues.run('', FILES_AT_ONCE, () => send(file))),
  );
}

function filesAt(top: string, path: string): contract.CopiedFile[] {
  const stats = lstatSync(join(top, path));
  if (stats.isDirectory()) return readdirSync(join(top, path)).flatMap((name) => filesAt(top, `${path}/${name}`));
  const file = { path, size: stats.size, modified: Math.floor(stats.mtimeMs), mode: stats.mode & 0o777 };
  if (stats.isSymbolicLink()) return [{ ...file, target: readlinkSync(join(top, path)) }];
  return stats.isFile() ? [file] : [];
}

async function upload(link: WorkerLink, file: string): Promise<string> {
  const id = randomUUID();
  for await (const chunk of createReadStream(file, { highWaterMark: contract.CHUNK_BYTES }))
    await link.request(contract.upload, { id, data: chunk.toString('base64') });
  return id;
}
