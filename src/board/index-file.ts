import { createHash, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { writeFileSync } from 'atomically';
import { UserError } from '../support/errors.ts';
import { installedAt, version } from '../support/install.ts';
import type { Page, PageSource } from '../support/pages.ts';

// The index is a cache of what the journal and the ticket files say, in two files. Pages are only ever appended to
// one, and the small `head` says where each page's latest version is. A reader keeps the first open, so nothing that
// is written or deleted later affects it.

/** Another build may fold the same journal into something else. */
const BUILD = `${version} ${installedAt}`;
const HEAD = 'head';
const CHECKSUM_LENGTH = 12;
/** The pages are copied to a new file once the old one is this many times their size. */
const MOST_GROWTH = 3;

type Location = [offset: number, length: number, checksum: string];

interface Head<Summary> {
  build: string;
  file: string;
  size: number;
  locations: Map<string, Location>;
  summary: Summary;
}

/** The index has been removed by now, so the next attempt reads the files themselves. */
export class DamagedIndex extends UserError {}

/** Records are handed around freely, and nobody knows when the last page has been read. */
const closer = new FinalizationRegistry<number>(closeSync);

/** One version of the index. `Summary` is what is read whole. */
export class IndexFile<Summary> implements PageSource {
  readonly #folder: string;
  readonly #head: Head<Summary>;
  readonly #descriptor: number;

  /** Null if there is none that this build can trust. */
  static open<Summary>(folder: string): IndexFile<Summary> | null {
    try {
      const bytes = readFileSync(join(folder, HEAD));
      const body = bytes.subarray(CHECKSUM_LENGTH);
      if (bytes.toString('latin1', 0, CHECKSUM_LENGTH) !== checksumOf(body)) return null;
      const head: Head<Summary> = deserialize(body);
      if (head.build !== BUILD || statSync(join(folder, head.file)).size < head.size) return null;
      return new IndexFile(folder, head);
    } catch {
      return null;
    }
  }

  /** Writes a new version: the pages of `base`, with `pages` in the place of those of the same name. */
  static write<Summary>(
    folder: string,
    base: IndexFile<Summary> | null,
    pages: ReadonlyMap<string, Page>,
    summary: Summary,
  ): IndexFile<Summary> {
    mkdirSync(folder, { recursive: true });
    const extended = base?.isIn(folder) && !base.#isBloated() ? base.#head : null;
    const file = extended?.file ?? `pages-${randomUUID()}`;
    const locations = new Map(extended?.locations);
    const descriptor = openSync(join(folder, file), 'a');
    let { size } = fstatSync(descriptor);
    const put = (name: string, bytes: Buffer): void => {
      const checksum = checksumOf(bytes);
      if (locations.get(name)?.[2] === checksum) return;
      appendFileSync(descriptor, bytes);
      locations.set(name, [size, bytes.length, checksum]);
      size += bytes.length;
    };
    try {
      if (base && !extended)
        for (const [name, location] of base.#head.locations) if (!pages.has(name)) put(name, base.#bytesAt(location));
      for (const [name, page] of pages) {
        const filled = new Map([...page].filter(([, entries]) => entries.size > 0));
        if (filled.size > 0) put(name, serialize(filled));
        else locations.delete(name);
      }
      fsyncSync(descriptor);
      const head = { build: BUILD, file, size, locations, summary };
      const body = serialize(head);
      writeFileSync(join(folder, HEAD), Buffer.concat([Buffer.from(checksumOf(body)), body]));
      for (const old of readdirSync(folder)) if (old !== HEAD && old !== file) rmSync(join(folder, old));
      return new IndexFile(folder, head);
    } catch (error) {
      // On a full disk, half an index would take the room that the journal needs.
      if (!extended) rmSync(join(folder, file), { force: true });
      throw error;
    } finally {
      closeSync(descriptor);
    }
  }

  private constructor(folder: string, head: Head<Summary>) {
    this.#folder = folder;
    this.#head = head;
    this.#descriptor = openSync(join(folder, head.file), 'r');
    closer.register(this, this.#descriptor);
  }

  get summary(): Summary {
    return this.#head.summary;
  }

  /** Whether another process would find it in this folder. */
  isIn(folder: string): boolean {
    return folder === this.#folder && [HEAD, this.#head.file].every((name) => existsSync(join(folder, name)));
  }

  read(page: string): Page | undefined {
    const location = this.#head.locations.get(page);
    return location && deserialize(this.#bytesAt(location));
  }

  #bytesAt([offset, length, checksum]: Location): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.#descriptor, bytes, 0, length, offset);
    if (checksumOf(bytes) === checksum) return bytes;
    rmSync(this.#folder, { recursive: true, force: true });
    throw new DamagedIndex(
      `The index in ${this.#folder} was damaged, and has been removed. Nothing is lost: try again.`,
    );
  }

  #isBloated(): boolean {
    const used = [...this.#head.locations.values()].reduce((sum, [, length]) => sum + length, 0);
    return this.#head.size > used * MOST_GROWTH;
  }
}

function checksumOf(bytes: Buffer): string {
  return createHash('sha1').update(bytes).digest('hex').slice(0, CHECKSUM_LENGTH);
}
