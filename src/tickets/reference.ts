import { DATE, numberKey, readDate, SEQ, seqKey } from './name.ts';

const MENTION = /(?<![A-Za-z\d])(?:(?:task|report|issue|review)-(?=[a-z]*\d)|\d{8}-(?=[a-z]*\d))[\p{L}\p{N}_.-]+/giu;
const NUMBERED = new RegExp(`^(?:(task|report|issue|review)-)?(?:(${DATE})-)?(${SEQ}|[\\da-f]{8})(?:-(.+))?$`, 'i');
const BARE_NUMBERS = new RegExp(`^#?${SEQ}(?:[\\s,，、;]+#?${SEQ})*$`);
const NOTHING = /^(?:(?:none|no|nothing|null|nil|n\/?a|false)\b|无|没有|[-–—~]$)/i;
const DEPENDS = /(?<!no longer |not |不再?|无)(?:\bdepends[ _]on|\bblocked[ _]by|依赖于?)[\s:：*`[]*(?=task-)/iu;
/** No real ticket has more references than this, and each costs a look-up on every fold. */
const MOST = 100;

/** A way of naming a ticket, taken apart. */
export interface Reference {
  /** The reference without its folder and extension. */
  stem: string;
  prefix: string | null;
  /** Comparable with a ticket's `number`, if it gives a date. */
  number: string | null;
  seq: string | null;
  /** What follows the number. */
  rest: string | null;
}

export function parseReference(text: string): Reference {
  const stem = (text.trim().split(/[/\\]/).at(-1) ?? '').replace(/\.md$/i, '');
  const [, prefix, date, seq, rest = null] = NUMBERED.exec(stem) ?? [];
  return {
    stem,
    prefix: prefix?.toUpperCase() ?? null,
    number: date && seq ? numberKey(readDate(date) ?? date, seq) : null,
    seq: seq ? seqKey(seq) : null,
    rest,
  };
}

/** The tickets that a value names: ids, names, paths or numbers, alone or amid prose. Other prose is kept whole. */
export function referencesIn(values: string[]): string[] {
  return values
    .slice(0, MOST)
    .filter((value) => !NOTHING.test(value))
    .flatMap((value) => {
      const mentions = mentionsIn(value);
      if (mentions.length > 0) return mentions;
      return BARE_NUMBERS.test(value) ? value.replaceAll('#', '').split(/[\s,，、;]+/) : value;
    })
    .slice(0, MOST);
}

/** The tasks that lines such as "depends on TASK-20260104-005" name. `own` is the number of the ticket itself. */
export function dependenciesIn(prose: string[], own: string): string[] {
  const lines = prose.flatMap((line) => {
    const phrase = /task-/i.test(line) && DEPENDS.exec(line);
    if (!phrase) return [];
    // A plan may say what other tasks depend on.
    const subject = mentionsIn(line.slice(0, phrase.index)).at(-1);
    if (subject && parseReference(subject).number !== own) return [];
    return line.slice(phrase.index).split(/[.;] |[。；]/)[0] ?? [];
  });
  return lines.slice(0, MOST).flatMap(mentionsIn).slice(0, MOST);
}

function mentionsIn(text: string): string[] {
  // Chinese prose follows a number, and precedes the next, with no space between.
  const spaced = text.replace(/(?<=\d)(?=\p{Script=Han})|(?<=\p{Script=Han})(?=TASK-)/gu, ' ');
  return (spaced.match(MENTION) ?? []).map((mention) => mention.replace(/(?:\.md)?[-._]{0,3}$/i, ''));
}
