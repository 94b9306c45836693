/** The entries that one page holds of each collection, by the collection's name. */
export type Page = Map<string, Map<string, unknown>>;

/** Where pages are read from when they are first needed. */
export interface PageSource {
  read(page: string): Page | undefined;
}

/** Tickets with numbers this close share a page, so a day's work touches few. */
const NUMBERS_A_PAGE = 25;
/** How many pages hold the keys that name no ticket. */
const HASHED_PAGES = 256;
const ITEMS_A_PAGE = 200;

/** The memory behind paged collections. With no source, it simply holds them whole. */
export class Pages {
  readonly loaded = new Map<string, Page>();
  readonly #used = new Set<string>();
  #source: PageSource | undefined;

  constructor(source?: PageSource) {
    this.#source = source;
  }

  entriesOf(name: string, collection: string): Map<string, unknown> {
    this.#used.add(name);
    let page = this.loaded.get(name);
    if (!page) {
      page = this.#source?.read(name) ?? new Map();
      this.loaded.set(name, page);
    }
    let entries = page.get(collection);
    if (!entries) {
      entries = new Map();
      page.set(collection, entries);
    }
    return entries;
  }

  /** Lets the next `unload` free every page that is not used until then. */
  markUnused(): void {
    this.#used.clear();
  }

  /** Frees the pages that have not been used since the last time. `source` must have them all. */
  unload(source: PageSource): void {
    this.#source = source;
    for (const name of this.loaded.keys()) if (!this.#used.has(name)) this.loaded.delete(name);
    this.markUnused();
  }
}

/**
 * A collection that grows with the project's history, of which only the parts in use are in memory. It cannot be
 * iterated. Its values are plain data. One stays the same object for as long as it is looked up on every round.
 */
export class Paged {
  #pages = new Pages();
  #name = '';

  /** Moves an empty collection into pages that it shares with others. */
  attach(pages: Pages, name: string): this {
    this.#pages = pages;
    this.#name = name;
    return this;
  }

  protected entriesOf(page: string): Map<string, unknown> {
    return this.#pages.entriesOf(page, this.#name);
  }
}

export class PagedMap<Value> extends Paged {
  readonly #pageOf: (key: string) => string;

  /** Keys that are used together should share a page. */
  constructor(pageOf: (key: string) => string = ticketPage) {
    super();
    this.#pageOf = pageOf;
  }

  get(key: string): Value | undefined {
    return this.#near(key).get(key) as Value | undefined;
  }

  has(key: string): boolean {
    return this.#near(key).has(key);
  }

  set(key: string, value: Value): void {
    this.#near(key).set(key, value);
  }

  delete(key: string): boolean {
    return this.#near(key).delete(key);
  }

  #near(key: string): Map<string, unknown> {
    return this.entriesOf(this.#pageOf(key));
  }
}

export class PagedSet extends PagedMap<true> {
  add(key: string): void {
    this.set(key, true);
  }
}

/** A list that is only added to, and mostly read at its end. */
export class PagedList<Item> extends Paged {
  get length(): number {
    return (this.entriesOf('lengths').get('') as number | undefined) ?? 0;
  }

  /** Returns the item's index. */
  push(item: Item): number {
    const index = this.length;
    this.#near(index).set(String(index), item);
    this.entriesOf('lengths').set('', index + 1);
    return index;
  }

  /** A negative index counts from the end. */
  at(index: number): Item | undefined {
    const place = index < 0 ? this.length + index : index;
    return this.#near(place).get(String(place)) as Item | undefined;
  }

  slice(start: number, end: number = this.length): Item[] {
    return Array.from({ length: Math.min(end, this.length) - start }, (_, offset) => this.at(start + offset) as Item);
  }

  #near(index: number): Map<string, unknown> {
    return this.entriesOf(`list ${Math.floor(index / ITEMS_A_PAGE)}`);
  }
}

/** The page for a key, by the date and number of the first ticket that it names. */
export function ticketPage(key: string): string {
  const match = /(\d{8})-\D*(\d{1,9})/.exec(key);
  return match ? `${match[1]} ${Math.floor(Number(match[2]) / NUMBERS_A_PAGE)}` : `hash ${hashOf(key) % HASHED_PAGES}`;
}

/** A quick hash (FNV-1a), small enough for V8 to store unboxed. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 2;
}
