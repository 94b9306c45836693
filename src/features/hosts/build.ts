// This very agentteam, packed for a host. It needs no npm there, and no network.
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { execa } from 'execa';
import { UserError } from '../../support/errors.ts';
import { packageRoot } from '../../support/install.ts';

/** The packages that the bundle leaves out. Each comes with binaries for every system that we run on. */
const NATIVE_PACKAGES = ['node-pty', 'fs-native-extensions'];
const NEEDED_OF_PACKAGE =
  /^(?:(?!prebuilds\/|node_modules\/).*\.(?:c?js|json)|prebuilds\/(?:linux|darwin)-.*(?:\.node|helper))$/;

export interface Build {
  /** Stands for its content. */
  id: string;
  /** Its length in four bytes, and then its files as gzipped JSON. */
  packed: Buffer;
}

interface BuildFile {
  path: string;
  mode: number;
  data: string;
}

let build: Promise<Build> | undefined;

/** It is read once, since the install may be replaced while we run. */
export function currentBuild(): Promise<Build> {
  build ??= pack().catch((error) => {
    build = undefined;
    throw error;
  });
  return build;
}

async function pack(): Promise<Build> {
  const text = JSON.stringify([
    ...filesIn(packageRoot, '', ['package.json', 'bin/agentteam.js']),
    ...filesIn(join(packageRoot, 'src/agents/profiles'), 'src/agents/profiles'),
    ...(await bundle()),
    ...[...packagesFor(NATIVE_PACKAGES, packageRoot)].flatMap(([name, folder]) =>
      filesIn(
        folder,
        `node_modules/${name}`,
        pathsBelow(folder).filter((path) => NEEDED_OF_PACKAGE.test(path)),
      ),
    ),
  ]);
  const zipped = await promisify(gzip)(text);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(zipped.length);
  return { id: createHash('sha256').update(text).digest('hex').slice(0, 16), packed: Buffer.concat([length, zipped]) };
}

/** An install from git has no bundle, and runs its source. */
async function bundle(): Promise<BuildFile[]> {
  if (existsSync(join(packageRoot, 'dist'))) return filesIn(join(packageRoot, 'dist'), 'dist');
  const folder = mkdtempSync(join(tmpdir(), 'agentteam-build-'));
  try {
    await execa(process.execPath, ['scripts/compile.mjs', folder], { cwd: packageRoot });
    return filesIn(folder, 'dist');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The folder of each of these packages and of all that they need, by name. */
function packagesFor(names: string[], from: string, found = new Map<string, string>()): Map<string, string> {
  const places = createRequire(join(realpathSync(from), 'package.json')).resolve.paths('any') ?? [];
  for (const name of names.filter((it) => !found.has(it))) {
    const folder = places.map((place) => join(place, name)).find((it) => existsSync(it));
    if (!folder) throw new UserError(`This install of agentteam lacks the package ${name}. Install it again.`);
    found.set(name, folder);
    const { dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    packagesFor(Object.keys(dependencies), folder, found);
  }
  return found;
}

function filesIn(folder: string, under: string, paths: string[] = pathsBelow(folder)): BuildFile[] {
  return paths.map((path) => ({
    path: join(under, path),
    mode: statSync(join(folder, path)).mode & 0o100 ? 0o755 : 0o644,
    data: readFileSync(join(folder, path), 'base64'),
  }));
}

function pathsBelow(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths.filter((path) => statSync(join(folder, path)).isFile()).sort();
}
