import { join, relative } from 'node:path';
import { stringify as toToml } from 'smol-toml';
import { type AgentEntry, KEYS } from '../config/schema/agents.ts';
import { UserError } from '../support/errors.ts';
import { markedInstructions, startMarker } from './adapters/marker.ts';
import { messageHookIn } from './message-hook.ts';
import type { Adapter, Launch, LaunchRequest, Profile } from './profile.ts';
import type { ScreenRules, StateRule } from './screen-rules.ts';
import { latestSession, sessionFiles } from './sessions.ts';
import { fillTree, fillWords, type Values } from './template.ts';

/** Some agents take their instructions in one argument, which Linux holds to 128 KB. */
const MAX_ARGUMENT_KB = 120;

/** The ways in which providers say that an allowance is spent. */
const SPENT = String.raw`\b4(02|29)\b|quota|credits?\b|billing|allowance|(rate|usage|spend(ing)?|hour|daily|weekly|monthly).limit|(hit|reached) your [\w .-]*limit|out of (extra )?usage|\bresets (at |in )?(\w+ )?\d`;

/** Turns an agent's entry, with all its overrides merged in, into its profile. */
export function buildProfile(entry: AgentEntry, adapter: Adapter = {}): Profile {
  const screen = screenRulesOf(entry.screen ?? {});
  const templates = JSON.stringify([entry.args, entry.env, entry.files]);
  const uses = (placeholder: string): boolean => new RegExp(`\\$\\{${placeholder}\\}`).test(templates);
  const coded = adapter.prepare !== undefined;
  const told = { model: uses('model'), permissions: Boolean(entry.permissions), allow: uses('allowed_command') };
  const { sessions } = entry;
  const { usageIn, messagesIn } = adapter;
  return {
    command: entry.command ?? [],
    install: entry.install,
    versions: entry.versions ?? {},
    ignores: (['model', 'permissions', 'allow'] as const).filter((setting) => !coded && !told[setting]),
    refusedLevels: Object.entries(entry.permissions ?? {}).flatMap(([level, args]) => (args === false ? [level] : [])),
    takesInstructions: coded || uses('(marked_)?instructions(_file)?'),
    erase: entry.erase?.map((key) => KEYS[key]).join(''),
    interrupt: (entry.interrupt ?? ['Escape']).map((key) => KEYS[key]),
    screen,
    messages:
      sessions && messagesIn
        ? async (query) => messagesIn((await sessionFiles(sessions, query)).at(-1))
        : adapter.messages,
    launch: (request) => launch(entry, adapter, request),
    findConversation: sessions ? (query) => latestSession(sessions, query) : adapter.findConversation,
    usage: sessions && usageIn ? async (query) => usageIn(await sessionFiles(sessions, query)) : adapter.usage,
  };
}

function launch(entry: AgentEntry, adapter: Adapter, request: LaunchRequest): Launch {
  const { role, privateFolder } = request;
  const level = entry.permissions?.[role.permissions];
  if (level === false) {
    const advice = `Give ${role.id} another level under permissions, or another agent.`;
    throw new UserError(`${role.agent} has no way to keep to "permissions: ${role.permissions}". ${advice}`);
  }
  const prepared = adapter.prepare?.(request);
  const values = { ...valuesOf(request), ...prepared?.values };
  const filled = (templates: object = {}): [string, unknown][] =>
    Object.entries(fillTree(templates, values) as object).filter(([, value]) => value !== undefined && value !== null);
  const files = filled(entry.files).map(([name, content]) => [join(privateFolder, name), textOf(name, content)]);
  const hook = messageHookIn(privateFolder);
  const args = [...Object.values(entry.args ?? {}), level].flatMap((words) => fillWords(words ?? [], values));
  if (args.some((word) => Buffer.byteLength(word) > MAX_ARGUMENT_KB * 1024)) {
    const advice = 'Move some into a file that they tell it to read.';
    throw new UserError(
      `The instructions of ${role.id} are over the ${MAX_ARGUMENT_KB} KB that ${role.agent} takes. ${advice}`,
    );
  }
  return {
    args,
    env: Object.fromEntries(filled(entry.env).map(([name, value]) => [name, String(value)])),
    files: {
      [hook.module]: hook.source,
      ...(entry.sessions && startMarker(request)),
      ...prepared?.files,
      ...Object.fromEntries(files),
    },
    messageFile: entry.mid_turn ? hook.file : undefined,
  };
}

/** The placeholders that every profile may use. */
function valuesOf(request: LaunchRequest): Values {
  const { role, privateFolder, sharedFolders, conversation, resume } = request;
  const near = (path: string): string => relative(role.folder, path);
  return {
    role: role.id,
    model: role.model,
    instructions: request.instructions,
    marked_instructions: markedInstructions(request),
    conversation,
    instructions_file: request.instructionsFile,
    new_session: resume ? undefined : conversation,
    saved_session: resume ?? undefined,
    allowed_command: request.allowedCommands,
    message_hook: messageHookIn(privateFolder).command(),
    message_module: messageHookIn(privateFolder).module,
    private_folder: privateFolder,
    relative_private_folder: near(privateFolder),
    shared_folder: sharedFolders,
    relative_shared_folder: sharedFolders.map(near),
  };
}

function textOf(name: string, content: unknown): string {
  if (typeof content === 'string') return content;
  return name.endsWith('.toml') ? toToml(content) : JSON.stringify(content);
}

function screenRulesOf({
  box,
  input,
  rules = {},
  dialog,
  limit,
  working,
  spent = SPENT,
  background,
}: NonNullable<AgentEntry['screen']>): ScreenRules {
  const named = Object.entries(rules).flatMap(([name, rule]): StateRule[] => {
    if (!rule) return [];
    const { state, why = `its screen meets the rule ${name}` } = rule;
    if (!state) throw new UserError(`The screen rule ${name} is new, so it needs a state.`);
    return [{ ...rule, state, why }];
  });
  const short = (state: StateRule['state'], lines?: string): StateRule[] =>
    lines ? [{ state, lines, why: `its screen matches ${lines}` }] : [];
  return {
    seesBox: Boolean(box) || input !== undefined,
    box: box ? { shape: 'edges', edge: '^\\s*[─━▄▀╭╰]─*', mark: '', column: 0, ...box } : undefined,
    input,
    spent,
    background,
    // Order matters: the `dialog` pattern first, then the named rules, then `limit` and `working`.
    rules: [...short('asking', dialog), ...named, ...short('limited', limit), ...short('working', working)],
  };
}
