import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { profileFor } from '../../src/agents/registry.ts';
import { BUILT_IN_AGENTS } from '../../src/config/schema/agents.ts';
import { manualAgents } from '../support/manual.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const read = (path: string) => readFileSync(join(REPOSITORY, path), 'utf8');
const page = read('docs/agents.md');
const installed = ['', 'older'].flatMap((folder) =>
  Object.entries(JSON.parse(read(join('test/real-agents/clis', folder, 'package.json'))).dependencies),
);

test('the page names the very versions that the tests install', () => {
  const table = page.slice(page.indexOf('## What was tested'));
  expect(table.match(/\d+\.\d+\.\d+/g).sort()).toEqual(installed.map(([, version]) => version).sort());
});

test.for(BUILT_IN_AGENTS)(
  "%s's profile names the versions that the tests install, and the page's way to get it",
  (name) => {
    const { install, versions } = profileFor(name, {});
    const tested = installed.flatMap(([pack, version]) => (install.endsWith(` ${pack}`) ? version : []));
    expect(versions.tested).toEqual(tested.toReversed());
    expect(page).toContain(`\`${install.replace('npm install -g ', '')}\``);
  },
);

test("the manual's entries are valid", () => {
  const names = Object.keys(manualAgents());
  const interrupts = names.map((name) => [name, ...profileFor(name, manualAgents()).interrupt]);
  expect(Object.fromEntries(interrupts)).toMatchObject({ cursor: '\x03', kimi: '\x1b', aider: '\x03' });
});
