import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsPage } from '../../scripts/reference/commands.ts';
import { configPage, mappingsOf } from '../../scripts/reference/config.ts';
import { configJsonSchema } from '../../src/commands/team/schema.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const read = (file: string) => readFileSync(join(REPOSITORY, file), 'utf8');
/** The formatter pads tables, and has its own mark for emphasis. */
const plain = (page: string) => page.replace(/([ -])\1+/g, '$1').replaceAll('*', '_');

test('the reference and the JSON Schema are up to date; if not, run `npm run reference`', () => {
  expect(plain(read('docs/commands.md'))).toBe(plain(commandsPage()));
  expect(plain(read('docs/config.md'))).toBe(plain(configPage()));
  expect(JSON.parse(read('agentteamrc.schema.json'))).toEqual(configJsonSchema());
});

test('every key of the config is described', () => {
  const keys = mappingsOf().flatMap(([path, { properties }]) =>
    Object.entries(properties).map(([key, { description }]) => ({ key: `${path}.${key}`, description })),
  );
  expect(keys.map(({ key }) => key)).toContain('workflows.NAME.steps[].needs');
  expect(keys.filter(({ description }) => !description)).toEqual([]);
});
