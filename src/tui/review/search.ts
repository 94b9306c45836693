import type { Range } from '../../git/hunks.ts';
import { UserError } from '../../support/errors.ts';
import { bodyOf, type Item } from './outline.ts';
import type { Session } from './session.ts';

/** As in vim with smartcase: a capital letter makes case count. */
export function matchesIn(text: string, search: string): Range[] {
  if (!search) return [];
  const literal = search.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = new RegExp(literal, search === search.toLowerCase() ? 'gi' : 'g');
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
}

/** Goes to the next line or file name that matches, round the end, and unfolds its file. */
export function findNext(session: Session, step: 1 | -1): void {
  const { files, search } = session;
  const all: Item[] = files.flatMap((file) => [file, ...bodyOf(file)]);
  const place = session.items.findLast((item, index) => index <= session.cursor && item.kind !== 'comment');
  const here = place ? all.indexOf(place) : -1;
  const textOf = (item: Item): string =>
    item.kind === 'line' ? item.text : item.kind === 'file' ? item.diff.path : '';
  const hits = all.flatMap((item, index) => (matchesIn(textOf(item), search).length > 0 ? index : []));
  const hit = step > 0 ? (hits.find((it) => it > here) ?? hits[0]) : (hits.findLast((it) => it < here) ?? hits.at(-1));
  const item = all[hit ?? -1];
  if (!item?.file || hit === undefined) throw new UserError(`${search} is not in the diff.`);
  if (item.kind === 'line') item.file.folded = false;
  session.rebuild();
  session.moveTo(session.items.indexOf(item));
  const { cursor, drawn } = session;
  if (!drawn.items.includes(cursor)) session.top = Math.max(0, cursor - (drawn.height >> 2));
  session.say(`/${search}  ${hits.indexOf(hit) + 1} of ${hits.length} · n next · N back · Esc ends the search`);
}
