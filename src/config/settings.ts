import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import { messageOf, UserError } from '../support/errors.ts';
import { readText, suggest } from '../support/text.ts';

/** What comes with pasted text. YAML takes these for parts of words, and would report some other fault. */
const PASTED: [RegExp, string][] = [
  [/^(?:[^#\n]*[{,])?[ \t]*[\w-]+ ?：/m, 'this has a full-width colon (：). Write ": " instead.'],
  [/^ *(?:[\w-]+:?|-)?[\u00a0\u3000]/m, 'this has a no-break or full-width space. Write a plain space instead.'],
  [/^```/m, 'this is a Markdown code fence. Remove it, and the one at the end.'],
];

interface Fault {
  path: PropertyKey[];
  message: string;
}

/** Reads a YAML file against a schema. Each fault is reported with its line and the likely fix. */
export function readSettings<Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema> {
  const lines = new LineCounter();
  const text = readText(file);
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lines.linePos(offset).line}`;
  const faulty = (report: string): UserError => {
    for (const [pattern, cause] of PASTED) {
      const found = pattern.exec(text);
      if (found) return new UserError(`${at(found.index + found[0].length)}: ${cause}`);
    }
    return new UserError(report);
  };
  const [syntax] = document.errors;
  if (syntax) throw faulty(`${at(syntax.pos[0])}: this is not valid YAML. ${syntax.message}.`);

  const result = schema.safeParse(toValue(document, file), { reportInput: true });
  if (result.success) return result.data;
  const report = result.error.issues
    .flatMap((issue) => faultsOf(issue, schema))
    .map(({ path, message }) => `${at(offsetOf(document, path))}: ${path.join('.') || 'the file'}: ${message}`);
  throw faulty(report.join('\n'));
}

function toValue(document: Document, file: string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error)}`);
  }
}

function faultsOf(issue: z.core.$ZodIssue, schema: z.ZodType): Fault[] {
  const { path } = issue;
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: `unknown key. ${suggest(key, keysAt(schema, path))}`,
      }));
    case 'invalid_value':
      return [{ path, message: `unknown value. ${suggest(String(issue.input), issue.values.map(String))}` }];
    case 'invalid_type':
      return [
        { path, message: issue.input === undefined ? 'this key is required' : `expected ${noun(issue)}${got(issue)}` },
      ];
    case 'invalid_union':
      return [{ path, message: `expected ${[...new Set(issue.errors.flat().map(noun))].join(' or ')}${got(issue)}` }];
    default:
      return [{ path, message: issue.message }];
  }
}

/** The two wrong values that look right on the page. */
function got({ input }: z.core.$ZodIssue): string {
  if (input === null) return ', but it has no value';
  return typeof input === 'string' && /^(?:\d+|true|false)$/.test(input) ? ', without quotes' : '';
}

function noun(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'invalid_type') return issue.message;
  const mapping = 'a mapping of keys to values';
  const nouns: Record<string, string> = { string: 'text', array: 'a list', object: mapping, record: mapping };
  return nouns[issue.expected] ?? `a ${issue.expected}`;
}

/** The keys that a schema allows at a path. */
function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  type Node = z.core.JSONSchema.JSONSchema;
  let node = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) as Node | undefined;
  for (const step of path) {
    node = (node?.properties?.[String(step)] ?? node?.items ?? node?.additionalProperties) as Node | undefined;
  }
  return Object.keys(node?.properties ?? {});
}

/** Where the deepest part of a path that exists begins. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, above);
}
