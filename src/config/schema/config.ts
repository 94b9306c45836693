import * as z from 'zod';
import { suggest } from '../../support/text.ts';
import { canonical, rolesFor } from '../../tickets/address.ts';
import { agentKeys, BUILT_IN_AGENTS, isWhole, roleAgentKeys, withOwnAgents } from './agents.ts';
import { EXTERNAL } from './external.ts';
import { gitKeys } from './git.ts';
import { checkHosts, hostKeys, roleHostKeys } from './hosts.ts';
import { keysSchema } from './keys.ts';
import { idsOf, poolKeys } from './pools.ts';
import { ruleKeys } from './rules.ts';
import { type Complain, strings, word } from './values.ts';
import { checkWorkflows, workflowsSchema } from './workflows.ts';

const ROLE_ID = /^(?=.{1,24}$)(?!.*-to(?:-|$))[A-Za-z]\w*(?:-\w+)*$/i;
const RESERVED = ['ADMIN', 'SYSTEM', 'ALL', 'TEAM'];

const role = z.strictObject({
  prompt: strings.default([]).describe('The file or files that say what the role does'),
  name: word.optional().describe('A name to show beside its id'),
  ...poolKeys,
  ...roleHostKeys,
  ...roleAgentKeys,
  fallback: z.string().optional().describe('the agent that takes over the role at a usage limit'),
  ...ruleKeys,
});

const coreKeys = {
  $schema: z.string().optional().describe('Where an editor finds the JSON Schema of this file'),
  workspace: z.string().min(1).default('ai_team').describe('The folder that holds the tickets, memories and logs'),
  ...agentKeys,
  ...gitKeys,
  ...hostKeys,
  rules: strings.default([]).describe('Files that every role is given, beside rules.md in the workspace'),
  // `DEV01:` with nothing after it is a role with every default.
  roles: z
    .record(
      z.string(),
      z.preprocess((value) => value ?? {}, role),
    )
    .describe('The members of the team, by id, such as DEV01. The first is the lead'),
  workflows: workflowsSchema,
  keys: keysSchema.prefault({}).describe('The keys and the mouse in the terminal'),
};

/** A feature adds its keys to these two interfaces, in its `config.ts`. */
export interface Config extends Values<typeof coreKeys> {
  limits: Limits;
}

/** @public Features extend it. */
// biome-ignore lint/suspicious/noEmptyInterface: every limit belongs to a feature
export interface Limits {}

/** What a set of keys holds once it has been read. */
export type Values<Keys extends z.ZodRawShape> = z.output<z.ZodObject<Keys>>;

/** What a feature adds to the config. */
export interface ConfigPart {
  /** Top-level keys. */
  config?: z.ZodRawShape;
  /** Keys under `limits`. */
  limits?: z.ZodRawShape;
}

export type RoleConfig = z.output<typeof role>;

/** `ownAgents` are those of the person's own config. */
export function configSchemaFor(features: readonly ConfigPart[], ownAgents: Config['agents'] = {}): z.ZodType<Config> {
  const limits = z
    .strictObject(Object.assign({}, ...features.map((feature) => feature.limits)))
    .prefault({})
    .describe('How long and how far work may go before you are told');
  const keys = Object.assign({ ...coreKeys, limits }, ...features.map((feature) => feature.config));
  // The compiler cannot follow keys through a list. Each feature declares the types of its own.
  const shape = z.strictObject(keys) as unknown as z.ZodType<Config>;
  return shape
    .overwrite((config) => ({ ...config, agents: withOwnAgents(config.agents, ownAgents) }))
    .superRefine(checkAcrossKeys, { when: ({ issues }) => issues.length === 0 });
}

function checkAcrossKeys(config: Config, context: z.RefinementCtx): void {
  const complain: Complain = (path, message) => context.addIssue({ code: 'custom', path, message });
  checkRoleNames(config, complain);
  checkAgentNames(config, complain);
  checkAccepts(config, complain);
  checkHosts(config, complain);
  checkWorkflows(config.workflows, allIds(config), complain);
}

function allIds({ roles }: Config): string[] {
  return Object.entries(roles).flatMap(([key, settings]) => idsOf(key, settings));
}

function checkRoleNames(config: Config, complain: Complain): void {
  const earlier: string[] = [];
  const faultOf = (id: string): string | undefined => {
    const twin = earlier.find((other) => canonical(other) === canonical(id));
    if (!ROLE_ID.test(id)) return 'a role is named with up to 24 letters and digits, such as DEV01';
    if (RESERVED.includes(canonical(id))) return 'this address is reserved; choose another name';
    return twin && `this is the same address as ${twin}`;
  };
  for (const [key, settings] of Object.entries(config.roles)) {
    const ids = idsOf(key, settings);
    const fault = [...ids, ...(ids.includes(key) ? [] : [key])].map(faultOf).find(Boolean);
    if (fault) complain(['roles', key], fault);
    earlier.push(...ids);
  }
  if (earlier.length === 0) complain(['roles'], 'name at least one role');
}

function checkAgentNames(config: Config, complain: Complain): void {
  const known = [...BUILT_IN_AGENTS, EXTERNAL, ...Object.keys(config.agents)];
  if (Object.hasOwn(config.agents, EXTERNAL)) complain(['agents', EXTERNAL], 'this name is reserved; choose another');
  for (const name of Object.keys(config.agents).filter((it) => !isWhole(it, config.agents))) {
    complain(['agents', name], 'give it a command, or an agent that it extends');
  }
  const check = (path: string[], name: string | undefined): void => {
    if (name !== undefined && !known.includes(name)) {
      complain(path, `there is no agent "${name}". ${suggest(name, known)} Other programs go under agents.`);
    }
  };
  check(['agent'], config.agent);
  for (const [id, role] of Object.entries<{ agent?: string; fallback?: string }>(config.roles)) {
    for (const key of ['agent', 'fallback'] as const) check(['roles', id, key], role[key]);
  }
}

function checkAccepts(config: Config, complain: Complain): void {
  const { roles } = config;
  const known = [...allIds(config), 'ADMIN', 'SYSTEM'];
  for (const [id, { accepts = [] }] of Object.entries(roles)) {
    for (const address of accepts.filter((it) => rolesFor(it, known).length === 0)) {
      complain(['roles', id, 'accepts'], `there is no role ${address}. ${suggest(address, known)}`);
    }
  }
}
