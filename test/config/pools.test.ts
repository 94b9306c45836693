import { expect, test } from 'vitest';
import { loadProject } from '../../src/features/load.ts';
import { scratch } from '../support/scratch.ts';

const load = (roles: string) => loadProject(scratch({ '.agentteamrc': `roles: { ${roles} }` }));

test('a pool stands for numbered roles, each with a port of its own', () => {
  const { roles } = load('PM01: {}, DEV: { pool: 2, check: x }, QA-09: { pool: 2, env: { PORT: 80 } }');
  expect(roles.map(({ id }) => id)).toEqual(['PM01', 'DEV01', 'DEV02', 'QA-09', 'QA-10']);
  expect(roles[2]).toMatchObject({ check: ['x'], pool: { name: 'DEV', index: 1 } });
  const ports = roles.map(({ env }) => env.AGENTTEAM_PORT);
  expect(new Set(ports).size).toBe(5);
  expect(roles.map(({ env }) => env.PORT)).toEqual([undefined, ports[1], ports[2], '80', '80']);
});

test.each([
  ['DEV: { pool: 3 }, DEV02: {}', 'roles.DEV02: this is the same address as DEV02'],
  ['DEV: { pool: 0 }', 'a pool has at least one role'],
  ['DEV: { pool: 1000000000 }', 'a pool has at most 32 roles'],
  ['ALL: { pool: 2 }', 'this address is reserved'],
])('%s is refused', (roles, message) => {
  expect(() => load(roles)).toThrow(message);
});
