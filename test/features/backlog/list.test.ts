import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readList } from '../../../src/features/backlog/list/file.ts';
import { parseList } from '../../../src/features/backlog/list/list.ts';
import { sameButForMarks, withoutNewPasses, withPass } from '../../../src/features/backlog/list/marks.ts';
import { nextItem } from '../../../src/features/backlog/list/order.ts';
import { withEntry } from '../../../src/features/backlog/list/progress.ts';
import { scratch } from '../../support/scratch.ts';

const parse = (text: string) => parseList({ name: 'list.json', text });
const markFirst = (text: string) => withPass(parse(text), parse(text).items[0].key);

/** The ids in the order in which a run in which all passes would take them. */
function order(items: unknown) {
  const ids = [];
  for (let list = parse(JSON.stringify(items)); ; ) {
    const item = nextItem(list.items, () => false);
    if (!item) return ids;
    ids.push(item.id);
    list = parse(withPass(list, item.key));
  }
}

test.each([
  ['[{"id":"a","title":"One","passes":true},{"id":7,"name":"Two"}]', ['a', '7']],
  ['{"project":"x","features":[{"description":"One","status":"Passing"},{"description":"Two"}],"n":2}', ['#1', '#2']],
  ['{"10":{"name":"One","status":"completed"},"2":{"title":"Two","status":"failing"},"notes":"x"}', ['10', '2']],
  ['{"features":{"1":{"title":"One","status":"done"},"2":{"id":1.10,"title":"Two","passes":null}}}', ['1', '1.10']],
])('reads %s', (text, ids) => {
  expect(parse(text).items).toMatchObject([
    { id: ids[0], title: 'One', done: true },
    { id: ids[1], title: 'Two', done: false },
  ]);
});

test('items go by priority, then by order, once their dependencies pass', () => {
  const items = [
    { id: 'none', title: 'a' },
    { id: 'low', title: 'b', priority: 'Low' },
    { id: 'two', title: 'c', priority: 2 },
    { id: 'ten', title: 'd', priority: '10' },
    { id: 'p0', title: 'e', priority: 'P0', depends_on: ['two'] },
    { id: 'high', title: 'f', priority: 'high' },
    { id: 'medium', title: 'g', priority: 'medium', dependencies: 'f' },
    { id: 'old', title: 'h', passes: true, depends_on: ['gone'] },
  ];
  expect(order(items)).toEqual(['high', 'two', 'p0', 'medium', 'low', 'ten', 'none']);
  expect(order([{ title: 'Twin' }, { title: 'Twin' }])).toEqual(['#1', '#2']);
});

test.each([
  ['[{"title":"a","passes" : false}]', '[{"title":"a","passes" : true}]'],
  ['[{"title":"a","status":"failing"}]', '[{"title":"a","status":"passing"}]'],
  ['[{"status":"todo","passes":false,"title":"a"}]', '[{"status":"done","passes":true,"title":"a"}]'],
  [
    '[{"title":"a"},{"title":"b","status":"Completed"}]',
    '[{"title":"a","status":"Completed"},{"title":"b","status":"Completed"}]',
  ],
  ['[{ "title": "a" }]', '[{ "title": "a", "passes": true }]'],
  [
    '\ufeff[\r\n\t{\r\n\t\t"title": "\\u00e9"\r\n\t}\r\n]',
    '\ufeff[\r\n\t{\r\n\t\t"title": "\\u00e9",\r\n\t\t"passes": true\r\n\t}\r\n]',
  ],
  [
    '[{"title":"a","n":1e3,"x":{"passes":false},"passes":false}]',
    '[{"title":"a","n":1e3,"x":{"passes":false},"passes":true}]',
  ],
])('marks %s in place', (before, after) => {
  expect(markFirst(before)).toBe(after);
});

test('a mark changes one word, whatever the text and layout', () => {
  const item = fc.record({ title: fc.string({ unit: 'binary' }).map((text) => `T${text}`), extra: fc.jsonValue() });
  const layout = fc.constantFrom(0, 2, '\t', ' \r\n');
  fc.assert(
    fc.property(fc.array(item, { minLength: 1 }), fc.nat(), layout, (items, pick, indent) => {
      const index = pick % items.length;
      const write = (done: number) =>
        JSON.stringify({ features: items.map((it, at) => ({ ...it, passes: at === done })) }, null, indent);
      const list = parse(write(-1));
      expect(withPass(list, list.items[index].key)).toBe(write(index));
      expect(withoutNewPasses(parse(write(index)), list)).toBe(write(-1));
    }),
    { seed: 8 },
  );
});

test('an edit loses the passes that it made, and keeps the rest', () => {
  const before = parse('[{"id":1,"title":"a","status":"todo"},{"id":2,"title":"b","status":"done"}]');
  const marked = parse('[ {"title":"a","id":1,"status":"done","passes":true}, {"id":2,"title":"b"} ]');
  const grown = parse(before.text.replace('todo', 'done').replace(']', ',{"id":3,"title":"c","passes":true}]'));
  expect([sameButForMarks(before, marked), sameButForMarks(before, grown)]).toEqual([true, false]);
  expect(withoutNewPasses(grown, before)).toBe(before.text.replace(']', ',{"id":3,"title":"c","passes":false}]'));
});

test.each([
  ['[\n{"title":"a"}\n{"title":"b"}]', 'line 3: a comma is missing'],
  ['[\r\n{"title":"a"},\r\n]', 'line 3: a value is missing, or the comma before'],
  ['[\n{"title":"a\n}]', 'line 2: a closing quote'],
  ['[\n{"title":"a"}', 'line 2: a ] is missing'],
  ['[\n// soon\n]', 'line 2: JSON has no comments'],
  [' ', 'line 1: the file is empty'],
  ['{"name":"shop"}', 'line 1: a backlog is an array'],
  ['[\n"Log in"]', 'line 2: an item is an object'],
  ['[\n{"id":1}]', 'line 2: this item has no "title"'],
  ['[{"title":"a",\n"passes":"true"}]', 'line 2: "passes" must be true or false'],
  ['[{"title":"a",\n"priority":"soon"}]', 'line 2: the priority "soon"'],
  ['[{"id":1,"title":"a"},\n{"id":"1","title":"b"}]', 'line 2: two items have the id 1'],
  ['{\n"1":{"title":"a"},\n"1":{"title":"b"}}', 'line 2: two items have the id 1'],
  [
    '[{"id":"auth","title":"a"},{"id":"b","title":"b",\n"depends_on":["atuh"]}]',
    /line 2: b depends on atuh.*mean auth/,
  ],
  ['[\n{"id":1,"title":"a","depends_on":2},{"id":2,"title":"b","depends_on":[1]}]', /line 2: .* 1 → 2 → 1/],
])('refuses %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test('a file that is missing, too large, too deep or not UTF-8 is refused by name', () => {
  const path = join(scratch(), 'list.json');
  expect(() => readList(path, 'list.json')).toThrow('There is no list.json');
  for (const [content, message] of [
    [Buffer.from('[{"title":"é"}]', 'latin1'), 'list.json is not UTF-8'],
    [' '.repeat(5_000_001), '5 MB at most'],
    ['['.repeat(100_000), 'nested too deeply'],
  ] as const) {
    writeFileSync(path, content);
    expect(() => readList(path, 'list.json')).toThrow(message);
  }
});

test("an entry of progress is written once, in the file's own line ends", () => {
  const path = join(scratch(), 'progress.txt');
  writeFileSync(path, 'Caf\xe9\r\nno end', 'latin1');
  const noteProgress = (...entry: [string, string, string]) => writeFileSync(path, withEntry(...entry));
  noteProgress(path, 'One', 'passed');
  noteProgress(path, 'Two', 'passed');
  noteProgress(path, 'Two', 'failed');
  expect(readFileSync(path, 'latin1')).toBe(
    'Caf\xe9\r\nno end\r\n\r\n## One\r\n\r\npassed\r\n\r\n## Two\r\n\r\nfailed\r\n',
  );
});
