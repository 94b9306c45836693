import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ParseError, parse as parseLeniently, printParseErrorCode } from 'jsonc-parser';

/** A path in the home folder that a pane's environment names. */
export function inHome(env: NodeJS.ProcessEnv, path: string): string {
  return join(env.HOME || homedir(), path);
}

/**
 * One of an agent's own files, which we only ever read. Some flags replace a setting of the user's, which must then
 * be passed along with ours. A file that is missing or broken is the agent's to complain about.
 */
export function userSettings<Settings>(file: string, parse: (text: string) => unknown): Partial<Settings> {
  try {
    return parse(new TextDecoder().decode(readFileSync(file))) ?? {};
  } catch {
    return {};
  }
}

export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parseLeniently(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new SyntaxError(`${printParseErrorCode(errors[0].error)} at position ${errors[0].offset}`);
  return value;
}
