// The worker's end of each transfer.
import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { writeFileSync as writeWhole } from 'atomically';
import type { Connection } from '../../../api/connection.ts';
import type { Project } from '../../../config/project.ts';
import { existing, withPack } from '../../../git/packs.ts';
import type { Repository } from '../../../git/repository.ts';
import { git } from '../../../git/run.ts';
import { repositoryOf } from '../../../team/repository.ts';
import * as contract from '../contract.ts';

const RECEIVED = 'refs/agentteam/received';
/** A smaller pack is unpacked, as git does, or there would soon be thousands. */
const SMALL_PACK = 1024 * 1024;
const COPIES_FILE = 'copies.json';

interface Copies {
  paths: string[];
  files: contract.CopiedFile[];
}

/** Answers one link's transfers. What it leaves half sent is deleted when it closes. */
export function serveFiles(rpc: Connection, project: () => Project): void {
  const folder = resolve(`transfer-${randomUUID()}`);
  const fileFor = (id: string): string => {
    mkdirSync(folder, { recursive: true });
    return join(folder, id);
  };
  void rpc.closed.then(() => rmSync(folder, { recursive: true, force: true }));

  rpc.onRequest(contract.upload, ({ id, data }) => appendFileSync(fileFor(id), data, 'base64'));
  rpc.onRequest(contract.download, async ({ id, offset }) => {
    const file = await open(fileFor(id));
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(contract.CHUNK_BYTES), { position: offset })
      .finally(() => file.close());
    if (bytesRead < contract.CHUNK_BYTES) rmSync(fileFor(id));
    return buffer.toString('base64', 0, bytesRead);
  });

  rpc.onRequest(contract.listReceived, async () => received(await repositoryOf(project())));
  rpc.onRequest(contract.receivePack, async ({ id, name, commit, shallow }) => {
    const main = await repositoryOf(project());
    if (shallow) writeWhole(join(main.commonDir, 'shallow'), shallow);
    await takePack(main, fileFor(id));
    await git(main, ['update-ref', `${RECEIVED}/${name}`, commit]);
    // A new worktree starts from here.
    await git(main, ['update-ref', '--no-deref', 'HEAD', commit]);
  });
  rpc.onRequest(contract.makePack, async ({ id, commit, known }) => {
    const main = await repositoryOf(project());
    await withPack(main, [commit], await existing(main, known), async (pack) => renameSync(pack, fileFor(id)));
  });

  rpc.onRequest(contract.listCopies, async (copies) => {
    const { top } = await repositoryOf(project());
    const wanted = new Set(copies.files.map(({ path }) => path));
    for (const { path } of readCopies().files) if (!wanted.has(path)) rmSync(join(top, path), { force: true });
    writeWhole(COPIES_FILE, JSON.stringify(copies));
    return copies.files.filter((file) => !isInPlace(top, file)).map(({ path }) => path);
  });
  rpc.onRequest(contract.placeCopy, async ({ id, file: { path, target, mode, modified } }) => {
    const destination = join((await repositoryOf(project())).top, path);
    mkdirSync(dirname(destination), { recursive: true });
    rmSync(destination, { recursive: true, force: true });
    if (target !== undefined) return symlinkSync(target, destination);
    // An empty file has had no upload.
    writeFileSync(fileFor(id), '', { flag: 'a' });
    chmodSync(fileFor(id), mode);
    utimesSync(fileFor(id), new Date(), new Date(modified));
    renameSync(fileFor(id), destination);
  });

  rpc.onRequest(contract.readLog, (path) => {
    const file = join(project().workspace.logs, path);
    return existsSync(file) ? readFileSync(file, 'utf8') : null;
  });
}

/** The project with what was last sent as its `copy`. Globs have been matched on the person's machine. */
export async function withCopies(project: Project): Promise<Project> {
  const { prefix } = await repositoryOf(project);
  const copy = readCopies().paths.map((path) => relative(`/${prefix}`, `/${path}`));
  return { ...project, config: { ...project.config, copy } };
}

function readCopies(): Copies {
  return existsSync(COPIES_FILE) ? JSON.parse(readFileSync(COPIES_FILE, 'utf8')) : { paths: [], files: [] };
}

function isInPlace(top: string, { path, size, modified, target }: contract.CopiedFile): boolean {
  const stats = lstatSync(join(top, path), { throwIfNoEntry: false });
  if (target !== undefined) return Boolean(stats?.isSymbolicLink()) && readlinkSync(join(top, path)) === target;
  return stats?.size === size && Math.abs(stats.mtimeMs - modified) < 1;
}

async function received(main: Repository): Promise<string[]> {
  return (await git(main, ['for-each-ref', '--format=%(objectname)', RECEIVED])).split('\n').filter(Boolean);
}

async function takePack(main: Repository, file: string): Promise<void> {
  if (statSync(file).size < SMALL_PACK) {
    await git(main, ['unpack-objects', '-q'], { input: readFileSync(file) });
    return rmSync(file);
  }
  renameSync(file, `${file}.pack`);
  const name = join(main.commonDir, 'objects', 'pack', `pack-${await git(main, ['index-pack', `${file}.pack`])}`);
  // Git finds a pack by its index, so that goes last.
  for (const extension of ['pack', 'idx']) renameSync(`${file}.${extension}`, `${name}.${extension}`);
}
