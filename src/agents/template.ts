import { PLACEHOLDER } from '../config/schema/agents.ts';
import { UserError } from '../support/errors.ts';

/** What each `${name}` stands for: one text, a list of them, or nothing. */
export type Values = Record<string, string | string[] | undefined>;

/**
 * Fills in words that belong together, such as a flag and its value. They are left out if a placeholder in them has
 * no value, and repeated for each item if it is a list.
 */
export function fillWords(words: string[], values: Values): string[] {
  let choices: Record<string, string>[] = [{}];
  for (const name of new Set(words.flatMap(placeholdersIn))) {
    if (!Object.hasOwn(values, name)) {
      throw new UserError(`A profile uses \${${name}}, which is none of: ${Object.keys(values).join(', ')}.`);
    }
    choices = choices.flatMap((choice) => [values[name] ?? []].flat().map((item) => ({ ...choice, [name]: item })));
  }
  return choices.flatMap((choice) => words.map((word) => word.replace(PLACEHOLDER, (_, name) => choice[name] ?? '')));
}

/** Fills in each text in a tree of settings. An item of a list is repeated or left out as words are. */
export function fillTree(tree: unknown, values: Values): unknown {
  if (typeof tree === 'string') return fillWords([tree], values)[0];
  if (Array.isArray(tree)) {
    return tree.flatMap((item) => (typeof item === 'string' ? fillWords([item], values) : [fillTree(item, values)]));
  }
  if (tree === null || typeof tree !== 'object') return tree;
  return Object.fromEntries(Object.entries(tree).map(([key, value]) => [key, fillTree(value, values)]));
}

function placeholdersIn(text: string): string[] {
  return Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => name);
}
