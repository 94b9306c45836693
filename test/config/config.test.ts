import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadProject } from '../../src/features/load.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';

const load = (text: string) => loadProject(scratch({ '.agentteamrc': text }));

test('the example loads', () => {
  const { roles, config } = load(readFileSync(join(REPOSITORY, '.agentteamrc.example'), 'utf8'));
  expect(roles[0]).toMatchObject({ id: 'PM01', agent: 'claude', model: 'opus', allow: ['npm test'] });
  expect(config.agents.mine.command).toEqual(['python3', 'my agent.py']);
});

test('JSON with a byte order mark and CRLF loads', () => {
  expect(load('\ufeff{\r\n  "roles": { "PM01": {} }\r\n}\r\n').roles).toMatchObject([{ id: 'PM01' }]);
});

test.each([
  ['', ':1: roles: this key is required'],
  ['roles:\n  PM01:\n    modle: opus', ':3: roles.PM01.modle: unknown key. Did you mean model?'],
  ['roles: { PM01 }\npermissions: edit', ':2: permissions: unknown value. Did you mean edits?'],
  ['roles:\n  PM01: { agent: cluade }', ':2: roles.PM01.agent: there is no agent "cluade". Did you mean claude?'],
  ['roles: [PM01]', ':1: roles: expected a mapping'],
  ['roles:\n  PM01:\n  pm01:', ':3: roles.pm01: this is the same address as PM01'],
  ['roles:\n  ADMIN:', ':2: roles.ADMIN: this address is reserved'],
  [
    'roles: { PM01 }\nagents:\n  mine:\n    command: x\n    screen: { input: "(" }',
    ':5: agents.mine.screen.input: Invalid regular',
  ],
  ['roles:\n\tPM01: {}', ':2: this is not valid YAML'],
])('%j is refused with its line and the fix', (text, message) => {
  expect(() => load(text)).toThrow(message);
});
