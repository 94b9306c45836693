import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/server/validators/ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { configJsonSchema } from '../../src/commands/team/schema.ts';
import { configSchemaFor } from '../../src/config/schema/config.ts';
import { FEATURES } from '../../src/features/all.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const check = new AjvJsonSchemaValidator().getValidator(configJsonSchema());
const ROLES = 'roles: { PM01: {} }\n';

test.each([
  [true, readFileSync(join(REPOSITORY, '.agentteamrc.example'), 'utf8')],
  [true, 'roles:\n  PM01:\n  DEV01: { agent: external, model: 5, prompt: [a.md], env: { PORT: 80 } }'],
  [true, '{ "$schema": "agentteamrc.schema.json", "roles": { "PM01": {} } }'],
  [true, `${ROLES}keys: { bindings: { zoom: z, swap: [], help: , next: 1 } }`],
  [true, `${ROLES}notify: [{ kind: ntfy, url_env: HOOK, on: finished }]`],
  [true, `${ROLES}workflows: { fix: { steps: [{ id: build, role: PM01, check: make }] } }`],
  [false, 'agent: claude'],
  [false, 'roles: { PM01: { promt: a.md } }'],
  [false, `${ROLES}limits: { stall: 10 }`],
  [false, `${ROLES}permissions: all`],
  [false, `${ROLES}notify: [{ kind: teams, url_env: HOOK }]`],
])('an editor and the validator both say %s of config %#', (valid, text) => {
  expect(configSchemaFor(FEATURES).safeParse(parse(text)).success).toBe(valid);
  expect(check(parse(text))).toMatchObject({ valid });
});
