import { expect, test } from 'vitest';
import { loadProject } from '../../src/features/load.ts';
import { scratch, writeFiles } from '../support/scratch.ts';

const HOSTS = 'hosts: { big: { ssh: me@box }, pod: { via: kubectl exec -i dev-0 -- } }\n';

function load(text: string) {
  const root = scratch();
  writeFiles(root, { '.agentteamrc': text });
  return loadProject(root);
}

test("a pool's roles take its hosts in turn", () => {
  const { roles, config } = load(
    `isolation: worktree\n${HOSTS}roles: { PM01: {}, DEV: { pool: 3, host: [big, pod] } }`,
  );
  expect(roles.map(({ host }) => host)).toEqual([undefined, 'big', 'pod', 'big']);
  expect(config.hosts.pod.via).toEqual(['kubectl', 'exec', '-i', 'dev-0', '--']);
});

test.each([
  [`isolation: worktree\n${HOSTS}roles: { DEV01: { host: bog } }`, /no host "bog".*big/],
  [`isolation: worktree\n${HOSTS}roles: { DEV01: { host: [big, pod] } }`, /2 hosts need a pool/],
  [`isolation: worktree\n${HOSTS}roles: { DEV01: { host: big, agent: external } }`, /no agent for a host to run/],
  [`isolation: worktree\nworkspace: ../team\n${HOSTS}roles: { DEV01: { host: big } }`, /inside the project/],
  [`${HOSTS}roles: { DEV01: { host: big } }`, /Set `isolation: worktree`/],
  ['hosts: { big: { ssh: -p 22 box } }\nroles: { DEV01: {} }', /only the destination/],
  ['hosts: { big: { ssh: box, via: docker } }\nroles: { DEV01: {} }', /either ssh or via/],
  ['hosts: { a/b: { ssh: box } }\nroles: { DEV01: {} }', /a host is named with/],
])('a mistake about hosts is named: %#', (text, message) => {
  expect(() => load(text)).toThrow(message);
});
