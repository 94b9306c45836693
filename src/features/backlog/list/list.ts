import { getNodeValue, type Node } from 'jsonc-parser';
import { nearest, oneLine } from '../../../support/text.ts';
import { faultAt, membersOf, parseJson, type Source } from './json.ts';
import { meaningOf } from './statuses.ts';

export interface Item {
  /** Its own id or number, or else its place in the list, as `#3`. */
  id: string;
  /** Finds it again after the list has been edited. */
  key: string;
  title: string;
  done: boolean;
  /** As the list has it, or empty. */
  status: string;
  /** The status that says that it is not to be built, such as `deferred`. */
  skipped: string | null;
  /** Lower goes first. */
  priority: number;
  /** The keys of the items that must pass first. */
  needs: string[];
  /** All that it says but its id, marks, priority and dependencies. */
  details: Record<string, unknown>;
  node: Node;
}

export interface List extends Source {
  root: Node;
  items: Item[];
}

const TITLES = ['title', 'name', 'description'];
const DEPENDENCIES = ['depends_on', 'dependsOn', 'dependencies', 'blocked_by'];
const OURS = ['id', 'passes', 'status', 'priority', ...DEPENDENCIES];
const PRIORITIES = [
  ['critical', 'blocker', 'urgent', 'highest'],
  ['high', 'must', '高'],
  ['medium', 'normal', 'should', '中'],
  ['low', 'could', '低'],
  ['lowest'],
];
const MAX_TITLE = 120;

/** Reads a backlog in any of its shapes, or throws the first fault with its line. */
export function parseList(source: Source): List {
  const root = parseJson(source);
  const titles = new Map<string, number>();
  const items = entriesOf(source, root).map(([number, node], index): Item => {
    const { id = number, ...item } = readItem(source, node);
    if (id !== undefined) return { ...item, id, key: id };
    const twins = titles.get(item.title) ?? 0;
    titles.set(item.title, twins + 1);
    return { ...item, id: `#${index + 1}`, key: `${item.title} #${twins + 1}` };
  });
  linkDependencies(source, items);
  refuseCycles(source, items);
  return { ...source, root, items };
}

export function saysDone(status: Node | undefined): boolean {
  return status?.type === 'string' && meaningOf(status.value) === 'done';
}

function entriesOf(source: Source, root: Node): [number: string | undefined, item: Node][] {
  const holder = membersOf(root).get('features') ?? root;
  if (holder.type === 'array') return (holder.children ?? []).map((node) => [undefined, node]);
  const numbered = [...membersOf(holder)].filter(([key]) => holder !== root || /^\d+$/.test(key));
  if (numbered.length === 0) {
    const shapes = 'an array of items, an object with "features", or an object keyed by number';
    throw faultAt(source, holder.offset, `a backlog is ${shapes}`);
  }
  // A key that comes twice would hide an item.
  const kept = new Set(numbered.map(([, node]) => node));
  const keys = new Set(numbered.map(([key]) => key));
  for (const { children: [key, value] = [] } of holder.children ?? []) {
    if (key && value && keys.has(key.value) && !kept.has(value))
      throw faultAt(source, key.offset, `two items have the id ${oneLine(key.value)}`);
  }
  return numbered;
}

function readItem(source: Source, node: Node): Omit<Item, 'id' | 'key'> & { id?: string } {
  if (node.type !== 'object') throw faultAt(source, node.offset, 'an item is an object, such as { "title": "Log in" }');
  const members = membersOf(node);
  const field = (name: string, types: string[], wanted: string): Node | undefined => {
    const value = members.get(name);
    if (!value || value.type === 'null') return undefined;
    if (!types.includes(value.type)) throw faultAt(source, value.offset, `"${name}" must be ${wanted}`);
    return value;
  };
  const text = TITLES.map((name) => members.get(name)?.value).find((it) => typeof it === 'string' && it.trim());
  if (!text) throw faultAt(source, node.offset, 'this item has no "title", "name" or "description"');
  const title = [...oneLine(text)];
  const id = field('id', ['string', 'number'], 'text or a number');
  const passes = field('passes', ['boolean'], 'true or false, with no quotes');
  const status = field('status', ['string'], 'a word, such as "pending" or "done"');
  const word = oneLine(status?.value ?? '');
  const done = passes?.value === true || saysDone(status);
  const details = [...members].filter(([name]) => !OURS.includes(name));
  return {
    id: (id && wordOf(source, id)) || undefined,
    title: title.length > MAX_TITLE ? `${title.slice(0, MAX_TITLE - 1).join('')}…` : title.join(''),
    done,
    status: word,
    skipped: !done && meaningOf(word) === 'skipped' ? word : null,
    priority: priorityOf(source, field('priority', ['string', 'number'], 'a number, P0 or a word such as "high"')),
    needs: [],
    details: Object.fromEntries(details.map(([name, value]) => [name, getNodeValue(value)])),
    node,
  };
}

/** A number as it is written, so that 1.10 is not 1.1. */
function wordOf({ text }: Source, { type, value, offset, length }: Node): string {
  return type === 'string' ? oneLine(value) : text.slice(offset, offset + length);
}

function priorityOf(source: Source, node: Node | undefined): number {
  if (node?.type === 'number') return node.value;
  const word = String(node?.value ?? '')
    .trim()
    .toLowerCase();
  if (!node || word === '') return Number.MAX_VALUE;
  const [, number] = /^p?(-?\d+(?:\.\d+)?)$/.exec(word) ?? [];
  if (number) return Number(number);
  const rank = PRIORITIES.findIndex((words) => words.includes(word));
  if (rank >= 0) return rank;
  const choices = `a number, P0, or one of ${PRIORITIES.map(([first]) => first).join(', ')}`;
  throw faultAt(source, node.offset, `the priority "${oneLine(word)}" is not known. Use ${choices}`);
}

function linkDependencies(source: Source, items: Item[]): void {
  const byId = new Map<string, Item>();
  for (const item of items) {
    if (byId.has(item.id)) throw faultAt(source, item.node.offset, `two items have the id ${item.id}`);
    byId.set(item.id, item);
  }
  const byTitle = new Map(items.toReversed().map((item) => [item.title, item]));
  // What a finished item needed may have left the list long ago.
  for (const item of items.filter(({ done, skipped }) => !done && !skipped)) {
    const members = membersOf(item.node);
    const named = DEPENDENCIES.flatMap((name) => members.get(name) ?? []).flatMap((it) => it.children ?? it);
    for (const node of named.filter(({ type, value }) => type !== 'null' && value !== '')) {
      if (node.type !== 'string' && node.type !== 'number')
        throw faultAt(source, node.offset, 'a dependency is the id or the title of another item');
      const word = wordOf(source, node);
      const needed = byId.get(word) ?? byTitle.get(word);
      if (needed) item.needs.push(needed.key);
      else {
        const likely = nearest(
          word,
          [...byId.keys()].filter((id) => id !== item.id),
        );
        const advice = likely ? ` Did you mean ${likely}?` : '';
        throw faultAt(source, node.offset, `${item.id} depends on ${word}, which is not in the list.${advice}`);
      }
    }
  }
}

function refuseCycles(source: Source, items: Item[]): void {
  const byKey = new Map(items.map((item) => [item.key, item]));
  const cleared = new Set<Item>();
  for (const start of items) {
    const path = [start];
    const onPath = new Set(path);
    for (let item = path.at(-1); item; item = path.at(-1)) {
      const next = item.needs.map((key) => byKey.get(key)).find((it) => it && !cleared.has(it));
      if (next && onPath.has(next)) {
        const cycle = [...path.slice(path.indexOf(next)), next].map(({ id }) => id).join(' → ');
        throw faultAt(source, next.node.offset, `these items wait for each other: ${cycle}`);
      }
      if (next) {
        path.push(next);
        onPath.add(next);
      } else {
        cleared.add(item);
        path.pop();
      }
    }
  }
}
