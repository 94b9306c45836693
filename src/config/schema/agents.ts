import * as z from 'zod';
import { commandLine, duration, pattern, strings, word, words } from './values.ts';

/** These were built in from the first release, so an entry of such a name has always been laid over its profile. */
const FIRST_AGENTS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export const BUILT_IN_AGENTS = [...FIRST_AGENTS, 'copilot', 'qwen', 'pi'] as const;
export type BuiltInAgent = (typeof BUILT_IN_AGENTS)[number];

const permissions = z.enum(['inherit', 'ask', 'edits', 'auto', 'bypass']);
export type Permissions = z.output<typeof permissions>;

/** The bytes of each key that a profile can name. */
export const KEYS = {
  Escape: '\x1b',
  // As the kitty protocol sends it. On a busy machine two plain ones are read together, as one key with Alt.
  KittyEscape: '\x1b[27u',
  'C-c': '\x03',
  'C-k': '\x0b',
  'C-u': '\x15',
} as const;

export const PLACEHOLDER: RegExp = /\$\{(\w+)\}/g;

const key = z.enum(Object.keys(KEYS) as (keyof typeof KEYS)[]);
const keys = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(key));

const conditions = z
  .strictObject({
    report: pattern.describe('matches the state that the agent reports by OSC 7501, or none'),
    message: pattern.describe("matches that report's message"),
    child: pattern.describe('matches a report on a sub-task or a dialog, as ID STATE MESSAGE'),
    title: pattern.describe('matches the window title'),
    box: z.enum(['shown', 'hidden', 'empty']).describe('how the input box must be'),
    lines: pattern.describe('matches the last five lines as they stand'),
    text: pattern.describe('matches a part of the screen, read as one line'),
    in: z.enum(['screen', 'footer', 'above_box', 'below_box']).describe('that part; footer if not given'),
    from: pattern.describe('narrows that part to the lines from the last one that matches this'),
    printed_within: duration.describe('the agent has printed something within this time'),
  })
  .partial();

const rule = conditions.extend({
  state: z.enum(['working', 'asking', 'limited', 'error', 'unknown']).optional().describe('the state while it holds'),
  why: z.string().optional().describe('the evidence, in words for the person'),
  unless: conditions.optional().describe('conditions under which it does not hold'),
});

const box = z
  .strictObject({
    shape: z.enum(['edges', 'mark', 'bar']).describe('rows between edges (the default), below a mark, or behind a bar'),
    edge: pattern.describe('matches a row that closes the box'),
    mark: pattern.describe("matches the start of the box's first row"),
    column: z.number().int().min(0).describe('where the text begins, counted from 0'),
    placeholder: pattern.describe('matches what an empty box shows'),
    decoration: pattern.describe('matches what is drawn in the box but is no text, such as a frame'),
    closed: pattern.describe('matches a mode, on the last row of a bar, in which it takes no prompt'),
    scrolls_at: z.number().int().min(2).describe('a box between edges that has this many rows may hide more'),
  })
  .partial();

const screen = z
  .strictObject({
    input: pattern.describe("matches the cursor's line when it is the input box; its first group is the draft"),
    working: pattern.describe('matches the last five lines while the agent is at work'),
    dialog: pattern.describe('matches the last five lines while a dialog is open'),
    limit: pattern.describe('matches the last five lines at a usage limit'),
    spent: pattern.describe('matches the evidence of an error that is really a spent allowance'),
    background: pattern.describe(
      'matches its report, title or last two lines while it waits for a command in the background',
    ),
    box: box.describe('how it draws an input box of several lines'),
    rules: z.record(z.string(), rule.nullable()).describe('rules by name; the first that holds gives the state'),
  })
  .partial();

const sessions = z
  .strictObject({
    files: strings.describe('globs of the files in which it saves sessions, with placeholders and variables'),
    holding: z.string().describe("text in the first ten lines of this role's sessions, and of no others"),
    id: pattern.describe("matches such a file's path; its first group is the session's id"),
  })
  .partial();

const versions = z
  .strictObject({
    tested: z.array(word).describe('the releases that the profile was tested with, oldest first'),
    unsupported: z.record(pattern, z.string().nullable()).describe('by a pattern of versions, why they cannot work'),
  })
  .partial();

/** One agent's profile, or the part of it that someone overrides. The built-in ones have this form too. */
export const agentEntry = z
  .strictObject({
    extends: z.enum(BUILT_IN_AGENTS).describe('the built-in agent whose profile this one is laid over'),
    command: commandLine.describe('the program and its arguments: a list, or one string split as by a shell'),
    install: z.string().describe('the command that installs it'),
    versions: versions.describe('what doctor compares the answer to --version with'),
    args: z.record(z.string(), words.nullable()).describe('groups of arguments by name, with placeholders'),
    permissions: z
      .partialRecord(permissions, z.union([words, z.literal(false)]))
      .describe('the arguments for each level, or false for one that it cannot keep to'),
    env: z.record(z.string(), word.nullable()).describe('environment variables, with placeholders'),
    files: z
      .record(z.string(), z.unknown())
      .describe("files for the role's private folder: text, or JSON or TOML data"),
    mid_turn: z.boolean().describe('its arguments or files set up a hook that takes messages after each tool call'),
    interrupt: keys.describe('the key or keys that stop its turn, if that is not Escape'),
    erase: keys.describe('the keys that erase a row of its box, if Backspace may not take a prompt of ours out'),
    sessions: sessions.describe('how to find the session to resume'),
    screen: screen.describe('patterns that read its state. Without them, quiet output means idle'),
  })
  .partial();
export type AgentEntry = z.output<typeof agentEntry>;

/**
 * The built-in agent that a name stands for or extends. An entry with a command of its own may be older than the
 * built-in agent of its name, so it inherits nothing from that.
 */
export function builtInBehind(name: string, entries: Record<string, AgentEntry>): BuiltInAgent | undefined {
  const entry = Object.hasOwn(entries, name) ? entries[name] : undefined;
  const names: readonly BuiltInAgent[] = entry?.command ? FIRST_AGENTS : BUILT_IN_AGENTS;
  return entry?.extends ?? names.find((known) => known === name);
}

/** Lays one entry over another: mappings merge key by key, and any other value replaces the one below. */
export function mergeEntries<Entry>(below: Entry, above: Entry): Entry {
  const isMapping = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;
  if (!isMapping(below) || !isMapping(above)) return above;
  const merged = Object.entries(above).map(([name, value]) => [name, mergeEntries(below[name], value)]);
  return { ...below, ...Object.fromEntries(merged) };
}

/** Whether an entry, with all that it is laid over, says which program to run. */
export function isWhole(name: string, entries: Record<string, AgentEntry>): boolean {
  return Boolean(entries[name]?.command ?? builtInBehind(name, entries));
}

/** A project's entries laid over the person's own. Their changes to an agent that this project lacks are left out. */
export function withOwnAgents(entries: Record<string, AgentEntry>, own: Record<string, AgentEntry>): typeof entries {
  const usable = Object.entries(own).filter(([name]) => Object.hasOwn(entries, name) || isWhole(name, own));
  return mergeEntries(Object.fromEntries(usable), entries);
}

export const agentEntries = z.record(z.string(), agentEntry).default({});

const AGENT_NAMES = `${BUILT_IN_AGENTS.join(', ')}, a name under agents, or external for a role with no pane`;

/** The top-level keys that say which programs play the roles. */
export const agentKeys = {
  agent: z.string().default('claude').describe(`the agent of each role that names none: ${AGENT_NAMES}`),
  permissions: permissions
    .default('inherit')
    .describe("what agents may do without a dialog; inherit leaves it to each agent's own setting"),
  allow: z
    .array(z.string())
    .default([])
    .describe("commands that need no dialog, beside a role's own agentteam commands"),
  agents: agentEntries.describe('your own agents, and changes to built-in ones, by name'),
};

/** The same for one role. */
export const roleAgentKeys = {
  agent: z.string().optional().describe(`the program that plays this role: ${AGENT_NAMES}`),
  model: word.optional().describe('the model, as its agent names it'),
  permissions: permissions.optional().describe("this role's level, in place of the team's"),
  allow: z.array(z.string()).default([]).describe("commands that need no dialog, beside the team's"),
  args: z.array(word).default([]).describe("more arguments for its agent's command"),
  env: z.record(z.string(), word).default({}).describe('more environment variables for its pane'),
};
