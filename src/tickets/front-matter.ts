import { parse } from 'yaml';
import { messageOf } from '../support/errors.ts';

/** Real front matter is a few hundred bytes. The time that YAML takes can grow faster than its length. */
const LONGEST_YAML = 32 * 1024;
/** Brackets are only counted, as quotes can hide how they pair. */
const MOST_BRACKETS = 200;
const TOO_DEEP = /(?:[-?:] +){32}|^ {200}/m;
const OPENING = /^---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$\n?/m;
const PAIR = /^([\p{L}_$][\p{L}\d_ -]{0,60}):[ \t]*(.*)$/u;
const LOOSE_COLON = /^([\p{L}_][\p{L}\d_-]{0,60}) ?(?:[:：][\u00a0\u3000]|：|:(?=[^\s/]))/gmu;

export interface FrontMatter {
  fields: Record<string, unknown>;
  body: string;
  warnings: string[];
}

/** Splits a ticket's text. Front matter that is not valid YAML costs a warning, and is read line by line. */
export function splitFrontMatter(text: string): FrontMatter {
  const start = OPENING.exec(text)?.[0].length;
  const closing = start ? CLOSING.exec(text.slice(start)) : null;
  if (!start || !closing) {
    return {
      fields: {},
      body: text,
      warnings: start ? ['the front matter has no closing ---, so it is not read'] : [],
    };
  }
  const source = text.slice(start, start + closing.index);
  const { fields, warnings } = readFields(source);
  // Prose between two `---` lines is not front matter, and must not vanish.
  if (source.trim() && Object.keys(fields).length === 0) return { fields, body: text, warnings };
  return { fields, body: text.slice(start + closing.index + closing[0].length), warnings };
}

/** Front matter that has been opened and not yet closed. */
export function hasOpenFrontMatter(text: string): boolean {
  return text.startsWith('---') && !CLOSING.test(text.slice(3));
}

/** A key in the form in which it is compared: `In-Reply-To` and `inReplyTo` are `in_reply_to`. */
export function fieldKey(key: string): string {
  return key
    .replace(/(?<=[a-z])(?=[A-Z])|[- ]/g, '_')
    .toLowerCase()
    .replace('状态', 'status');
}

function readFields(written: string): Omit<FrontMatter, 'body'> {
  const source = written.slice(0, LONGEST_YAML).replace(LOOSE_COLON, '$1: ');
  try {
    if (written.length > LONGEST_YAML) throw new Error('it is longer than 32 kB');
    if (TOO_DEEP.test(source) || source.split(/[[{]/).length > MOST_BRACKETS)
      throw new Error('it is nested too deeply');
    // Aliases are refused, as a few of them can stand for gigabytes or for themselves.
    const value: unknown = parse(source, {
      logLevel: 'error',
      prettyErrors: false,
      uniqueKeys: false,
      maxAliasCount: 0,
    });
    return { fields: typeof value === 'object' && !Array.isArray(value) ? { ...value } : {}, warnings: [] };
  } catch (error) {
    const cause = messageOf(error).slice(0, 120);
    return {
      fields: readLines(source),
      warnings: [`the front matter is not valid YAML, so it was read line by line: ${cause}`],
    };
  }
}

function readLines(source: string): Record<string, unknown> {
  const fields = new Map<string, string | string[]>();
  let list: string[] | null = null;
  for (const line of source.split('\n')) {
    const [, key, value = ''] = PAIR.exec(line.trimEnd()) ?? [];
    if (key) {
      list = value ? null : [];
      const items = /^\[([^[\]]*)\]$/.exec(value)?.[1]?.split(',');
      fields.set(key.trim(), list ?? items?.map(unquote) ?? unquote(value));
    } else if (line.trimStart().startsWith('- ')) {
      list?.push(unquote(line.trimStart().slice(2)));
    }
  }
  return Object.fromEntries(fields);
}

function unquote(value: string): string {
  return /^(["'])(.*)\1$/.exec(value.trim())?.[2] ?? value.split(' #')[0]?.trim() ?? '';
}
