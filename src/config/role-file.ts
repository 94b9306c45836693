import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as z from 'zod';
import { UserError } from '../support/errors.ts';
import { CONFIG_FILE } from '../support/project-root.ts';
import { readText } from '../support/text.ts';
import { readSettings } from './settings.ts';

/** Other tools' role and rule files open with settings of their own, which mean nothing to a model. */
const FRONT_MATTER = /^\s*---[ \t]*\n[\w-]+ *:.*\n(?:.*\n)*?---[ \t]*(?:\n|$)/;

const HEADINGS: Record<string, string> = {
  identity: 'Who you are',
  abilities: 'What you do',
  boundaries: 'Where your part ends',
  output: 'What you hand over',
  forbidden: 'What you must not do',
};

/** Reads a prompt or rules file as Markdown. `what` names it in an error. */
export function readRoleFile(root: string, file: string, what: string): string {
  const path = resolve(root, file.replace(/^~(?=\/)/, homedir()));
  if (!existsSync(path)) throw new UserError(`${what}, ${file}, does not exist. Create it, or correct ${CONFIG_FILE}.`);
  if (!/\.ya?ml$/i.test(path)) return readText(path).replace(FRONT_MATTER, '');
  return Object.entries(readSettings(path, z.record(z.string(), z.unknown())))
    .map(([key, value]) => `## ${HEADINGS[key.toLowerCase()] ?? key}\n\n${toMarkdown(value)}`)
    .join('\n\n');
}

function toMarkdown(value: unknown): string {
  const item = (text: string): string => `- ${text.replaceAll('\n', '\n  ')}`;
  if (Array.isArray(value)) return value.map((each) => item(toMarkdown(each).replace(/^- /, ''))).join('\n');
  if (typeof value !== 'object' || value === null) return String(value ?? '').trim();
  return Object.entries(value)
    .map(([key, each]) => item(`${key}:${typeof each === 'object' ? '\n' : ' '}${toMarkdown(each)}`))
    .join('\n');
}
