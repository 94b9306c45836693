import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { userConfig } from '../../src/config/schema/keys.ts';
import { BINDINGS } from '../../src/tui/actions/bindings.ts';
import { Keymap, labelOf } from '../../src/tui/actions/keymap.ts';
import { COPY_KEYS } from '../../src/tui/copy/keys.ts';
import { TREE_KEYS } from '../../src/tui/tree/keys.ts';

const page = readFileSync(new URL('../../docs/keys.md', import.meta.url), 'utf8');
const keymapOf = (yaml: string) => new Keymap(BINDINGS, [{ file: 'mine', keys: userConfig.parse(parse(yaml)).keys }]);

test.each([
  ['After the prefix', BINDINGS],
  ['In the ticket tree', TREE_KEYS],
  ['In the scrollback', COPY_KEYS],
])('the table under "%s" in docs/keys.md is what the keys do', (heading, keys) => {
  const section = page.split('\n## ').find((text) => text.startsWith(heading));
  const rows = keys.map((it) => `| \`${labelOf(it)}\` | ${it.summary} |${it.id ? ` \`${it.id}\` |` : ''}`);
  expect(section.match(/^\| `.*/gm).map((row) => row.replace(/ +/g, ' '))).toEqual(rows);
});

test("the page's example config rebinds, adds and unbinds keys", () => {
  const keymap = keymapOf(/```yaml\n(.*?)```/s.exec(page)[1]);
  expect(keymap).toMatchObject({ prefix: 'C-a', mouse: false });
  const ids = ['|', '%', 'f', 'k', 'Q'].map((key) => keymap.bindingFor(key)?.id);
  expect(ids).toEqual(['split-right', undefined, 'zoom', 'focus-direction', undefined]);
});

test.each([
  ['zom: f', /mine: keys.bindings.zom: nothing has this name.*zoom/],
  ['zoom: f, help: f', /f is given to zoom too/],
  ['focus-direction: [h, l]', /give 4 keys/],
])('the bindings { %s } are refused', (bindings, message) => {
  expect(() => keymapOf(`keys: { bindings: { ${bindings} } }`)).toThrow(message);
});
