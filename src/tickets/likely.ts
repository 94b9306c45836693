import { nearest } from '../support/text.ts';
import { ADMIN, canonical, familyOf, isKnown } from './address.ts';
import { DATE, parseName, readDate, SEQ, UNSAFE } from './name.ts';
import { partiesOf, senderIn } from './parties.ts';

const LOOSE = new RegExp(
  `^([a-z]*)[-_]?(?:(${DATE}|\\d{6,9})[-_]+)?(?:(${SEQ})[-_]+(?!to[-_]))?(.+?)(?:[-_]+(?:to|2)[-_]+(.+))?$`,
  'i',
);
const NOTHING_STATED = { sender: null, recipient: null, inReplyTo: null };

/** The name that a file was probably meant to have. */
export interface Guess {
  name: string;
  /** Nothing had to be made up, and nothing else fits. */
  certain: boolean;
}

/** Corrects a name. `today` stands in for a date that is missing or impossible. */
export function likelyName(fileName: string, roles: readonly string[], today: string): Guess | null {
  const [, word = '', spelt, seq, before = '', after] = LOOSE.exec(cleaned(fileName)) ?? [];
  const [sender, rest] = after ? [before, after] : twoRoles(before, roles);
  if (!rest || !(spelt || seq)) return null;
  const prefix = /^rep/i.test(word) ? 'REPORT' : 'TASK';
  const date = readDate(spelt ?? '');
  const recipient = likelyRecipient(rest, roles);
  const guessed = date ?? readDate(spelt?.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1$3$2') ?? '') ?? today;
  const name = `${prefix}-${guessed}-${seq ?? '001'}-${sender}-to-${recipient?.name ?? rest}.md`;
  // A prefix such as DRAFT was chosen on purpose, and so may an extension such as .old have been.
  const sure =
    (/^(?:reply)?$/i.test(word) || isSlip(word.toUpperCase(), prefix)) &&
    !/\.md[^.]|\.md\.(?!md$|txt$)/i.test(fileName);
  const reading = parseName(name);
  const routable = reading && 'parts' in reading && !('cause' in partiesOf(reading.parts, NOTHING_STATED, roles));
  if (!routable || !recipient) return null;
  return { name, certain: Boolean(sure && date && seq && recipient.certain) };
}

/** The role that a faulty name seems to come from. */
export function likelySender(fileName: string, roles: readonly string[]): string | null {
  const [, , , , before = '', after] = LOOSE.exec(cleaned(fileName)) ?? [];
  const words = before.split('-');
  const sender = after ? senderIn(cleaned(fileName).split(/[-_]+to[-_]/i)[0] ?? '', null, roles) : undefined;
  return [sender, ...words, ...before.split('_')].find((it) => it && isKnown(it, roles)) ?? null;
}

function cleaned(fileName: string): string {
  const stem = fileName
    .normalize('NFKC')
    .trim()
    .replace(/(?:\.(?:md|markdown|mdx|txt|text))+$/i, '');
  return [...stem.replace(/\s*(?:-+>|→|=>)\s*/g, '-to-').replace(/\p{Pd}/gu, '-')]
    .map((character) => (UNSAFE.test(character) ? '-' : character))
    .join('')
    .replace(/-+/g, '-')
    .replace(/^-|-$/g, '');
}

/** A sender and a recipient with no `to` between them. */
function twoRoles(text: string, roles: readonly string[]): [string, string | undefined] {
  const [, from = '', rest = ''] = /^(\w+?(?:-\d+)?)(?:[-_]|to(?=[A-Z]))(.+)$/.exec(text) ?? [];
  return isKnown(from, roles) && isKnown(rest.split('-')[0] ?? '', roles) ? [from, rest] : [text, undefined];
}

function likelyRecipient(text: string, roles: readonly string[]): Guess | null {
  const parts = { id: '', prefix: 'TASK', date: null, seq: '', before: ADMIN, after: text };
  const parties = partiesOf(parts, NOTHING_STATED, roles);
  if ('cause' in parties) return null;
  const { to, tail } = parties;
  if (roles.length === 0 || isKnown(to, roles)) return { name: text, certain: true };
  const [first = '', ...slug] = text.split('_');
  if (isKnown(first, roles)) return { name: [first, ...slug].join('-'), certain: true };
  const digits = (address: string): number => Number(canonical(address).slice(familyOf(address).length) || 1);
  const fitting = [...roles, ADMIN].filter(
    (role) => digits(role) === digits(to) && isSlip(familyOf(to), familyOf(role)),
  );
  const role = fitting[0] ?? nearest(to, [...roles, ADMIN]);
  return role ? { name: tail ? `${role}-${tail}` : role, certain: fitting.length === 1 } : null;
}

/** The same word, or that word with two neighbours swapped, or with one letter lost or doubled. */
function isSlip(word: string, meant: string): boolean {
  const slips = [...meant].flatMap((letter, at) => {
    const [head, tail] = [meant.slice(0, at), meant.slice(at + 1)];
    return [
      head + tail.slice(0, 1) + letter + tail.slice(1),
      head + letter + letter + tail,
      meant.length > 2 ? head + tail : meant,
    ];
  });
  return word === meant || slips.includes(word);
}
