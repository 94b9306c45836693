import { readFileSync, statSync } from 'node:fs';
import { hasCode, messageOf, UserError } from '../../../support/errors.ts';
import { type List, parseList } from './list.ts';

export const LIST_FILE = 'feature_list.json';
export const PROGRESS_FILE = 'progress.txt';
export const SETUP_SCRIPT = 'init.sh';

const MAX_BYTES = 5_000_000;

/** Reads a backlog. Its text keeps the byte order mark and the line ends, to be written back as they were. */
export function readList(path: string, name: string): List {
  return parseList({ name, text: textOf(path, name) });
}

function textOf(path: string, name: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_BYTES) throw new Error('a backlog may be 5 MB at most');
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) {
      throw new UserError(`There is no ${name}. Write one, or let the lead: agentteam draft "what you want built"`);
    }
    if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA'))
      throw new UserError(`${name} is not UTF-8. Save it as UTF-8.`);
    throw new UserError(`${name} cannot be read: ${messageOf(error)}.`);
  }
}
