import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { profileFor } from '../../src/agents/registry.ts';
import { loadProject } from '../../src/features/load.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';

const read = (path: string) => readFileSync(join(REPOSITORY, path), 'utf8');
const page = read('docs/agents.md');

test('the page names the very versions that the tests install', () => {
  const versions = Object.values(JSON.parse(read('test/real-agents/clis/package.json')).dependencies);
  const cells = /^\| Version .*/m.exec(page)[0].match(/\d[\d.]+/g);
  expect(cells.sort()).toEqual(versions.sort());
});

test('its entries for other agents are valid', () => {
  const entries = /^agents:\n {2}cursor:[^`]*/m.exec(page)[0];
  const { agents } = loadProject(scratch({ '.agentteamrc': `roles: { DEV01: {} }\n${entries}` })).config;
  const interrupts = Object.keys(agents).map((name) => [name, ...profileFor(name, agents).interrupt]);
  expect(interrupts).toEqual([
    ['cursor', '\x03'],
    ['copilot', '\x1b'],
    ['aider', '\x03'],
  ]);
});
