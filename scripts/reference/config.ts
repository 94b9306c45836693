import type * as z from 'zod';
import { configJsonSchema } from '../../src/commands/team/schema.ts';
import { capitalise, code, table } from './table.ts';

type Node = z.core.JSONSchema.JSONSchema;

const INTRODUCTION = `# Config

<!-- Made from the validator by npm run reference. Edit the schemas in src, not this page. -->

\`.agentteamrc\` is YAML, and so JSON too. Only \`roles\` is required. An unknown key or a bad value is an error that gives
the line and the likely fix. The file is read at the start and on \`agentteam reload\`, never because an agent edited it.
Like a Makefile it names commands to run, so read it before you start a team in someone else's project.

\`\`\`yaml
agent: claude
roles:
  PM01: { prompt: ai_team/roles/PM-01.md }
  DEV01: { prompt: ai_team/roles/DEV-01.md, agent: codex, check: npm test }
limits: { stall: 20m }
\`\`\`

A time has its unit: \`500ms\`, \`90s\`, \`2m\`, \`1h\`. Paths are from the project's root.
An editor can [complete and check the file](editors.md#completing-and-checking-agentteamrc).`;

const NOUNS: Record<string, string> = { string: 'text', integer: 'number', array: 'list', object: 'mapping' };

/** Each mapping with keys of its own, by its place in the file. */
export function mappingsOf(node: Node = configJsonSchema(), path = ''): [string, Node][] {
  const { properties, items, additionalProperties: values } = node;
  if (properties) {
    const inner = Object.entries(properties).flatMap(([key, it]) =>
      mappingsOf(it as Node, path ? `${path}.${key}` : key),
    );
    return [[path, node], ...inner];
  }
  if (items) return mappingsOf(items as Node, `${path}[]`);
  return typeof values === 'object' ? mappingsOf(values, `${path}.NAME`) : [];
}

export function configPage(): string {
  const sections = mappingsOf().flatMap(([path, { properties = {}, required = [] }]) => {
    const rows = Object.entries(properties as Record<string, Node>).map(([key, node]) => [
      code(key),
      kindOf(node),
      required.includes(key) ? 'required' : defaultOf(node),
      capitalise(node.description ?? ''),
    ]);
    return [`## ${path ? code(path) : 'Top level'}`, table(['Key', 'Value', 'Default', 'Meaning'], rows)];
  });
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}

function kindOf(node: Node): string {
  if (node.enum) return node.enum.map((it) => code(String(it))).join(', ');
  if (node.const !== undefined) return code(String(node.const));
  if (node.anyOf) return [...new Set(node.anyOf.map(kindOf))].join(' or ');
  if (node.pattern?.includes('ms|s')) return 'time';
  const [type = ''] = [node.type].flat();
  return NOUNS[type] ?? type;
}

function defaultOf({ default: value }: Node): string {
  if (value === undefined || value === null) return '';
  const text = Array.isArray(value) ? value.join(', ') : typeof value === 'object' ? '' : String(value);
  return text && code(text);
}
