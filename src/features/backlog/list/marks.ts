import { isDeepStrictEqual } from 'node:util';
import { applyEdits, type Edit, getNodeValue, type Node } from 'jsonc-parser';
import { membersOf } from './json.ts';
import { type Item, type List, saysDone } from './list.ts';

// Every change here replaces a value or adds one in place, so the rest of the file stays byte for byte.

/** The list's text with an item marked as done, in the list's own words. */
export function withPass(list: List, key: string): string {
  const item = list.items.find((it) => it.key === key);
  if (!item) return list.text;
  const { passes, status } = marksOf(item);
  const all = list.items.map(marksOf);
  const word = JSON.stringify(all.find((it) => saysDone(it.status))?.status?.value ?? doneAfter(status?.value));
  const edits = [passes && replace(passes, 'true'), status && !saysDone(status) && replace(status, word)];
  if (passes || status)
    return applyEdits(
      list.text,
      edits.filter((edit) => !!edit),
    );
  const byStatus = all.some((it) => it.status) && !all.some((it) => it.passes);
  return applyEdits(list.text, [byStatus ? append(list, item, 'status', word) : append(list, item, 'passes', 'true')]);
}

/** The text of an edited list, less every pass that it has gained since `before`. */
export function withoutNewPasses(list: List, before: List): string {
  const earlier = new Map(before.items.map((item) => [item.key, item]));
  const edits = list.items.flatMap((item) => {
    const was = earlier.get(item.key);
    if (!item.done || was?.done) return [];
    const { passes, status } = marksOf(item);
    const word = JSON.stringify((was && marksOf(was).status?.value) ?? 'pending');
    return [passes && replace(passes, 'false'), status && saysDone(status) && replace(status, word)];
  });
  return applyEdits(
    list.text,
    edits.filter((edit) => !!edit),
  );
}

/** Whether two lists differ in nothing but layout and marks. */
export function sameButForMarks(a: List, b: List): boolean {
  const bare = ({ root, items }: List): unknown => {
    const nodes = new Set(items.map(({ node }) => node));
    const plain = (node: Node): unknown => {
      if (node.type === 'array') return node.children?.map(plain);
      if (node.type !== 'object') return getNodeValue(node);
      const members = [...membersOf(node)].filter(([name]) => !nodes.has(node) || !/^(?:passes|status)$/.test(name));
      return new Map(members.map(([name, value]) => [name, plain(value)]));
    };
    return plain(root);
  };
  return isDeepStrictEqual(bare(a), bare(b));
}

function marksOf({ node }: Item): { passes?: Node; status?: Node } {
  const members = membersOf(node);
  return { passes: members.get('passes'), status: members.get('status') };
}

function doneAfter(status: unknown): string {
  return status === 'failing' ? 'passing' : 'done';
}

function replace({ offset, length }: Node, content: string): Edit {
  return { offset, length, content };
}

/** A last field, laid out as the one before it is. */
function append({ text }: List, { node }: Item, name: string, value: string): Edit {
  const last = node.children?.at(-1) ?? node;
  const [key = last, old = last] = last.children ?? [];
  const before = text.slice(node.offset, last.offset);
  const colon = text.slice(key.offset + key.length, old.offset);
  const gap = before.slice(before.trimEnd().length) || colon.slice(colon.indexOf(':') + 1);
  return { offset: last.offset + last.length, length: 0, content: `,${gap}"${name}"${colon}${value}` };
}
