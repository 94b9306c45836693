import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withRole } from '../../src/commands/roles/add-role.ts';

test.each([
  ['comments', '# Ours\nroles:\n    PM01:   { model: a }   # lead\n\n# Later\nagent:   x\n'],
  ['a nested last role', 'roles:\n  PM01:\n    prompt:\n      - a.md # one\n  # QA01:\nagent: x\n'],
  ['an empty last role', 'roles:\n  PM01:\n\nagent: x\n'],
  ['an empty role with a comment', 'roles:\n  PM01: # lead\n# Later\nagent: x\n'],
  ['no last newline', 'roles:\n  PM01:'],
  ['a byte order mark and CRLF', '\ufeffroles:\r\n  PM01: {}\r\nagent: x\r\n'],
  ['one line', 'roles: { PM01, DEV01 }\n'],
  ['a trailing comma', 'roles: {\n  PM01: {}, # lead\n}\n'],
  ['a block of text', 'roles:\n  PM01:\n    name: |\n      Lead\n\nagent: x\n'],
])('a role is added to a file with %s, and nothing else moves', (_, source) => {
  const added = withRole(source, 'SEC01', { prompt: 'my roles/#1.md' });
  const before = parse(source);
  expect(parse(added)).toEqual({ ...before, roles: { ...before.roles, SEC01: { prompt: 'my roles/#1.md' } } });
  expect(added.replace(/,?\s+"?SEC01.*?\}/, '')).toBe(source);
});

test('JSON stays JSON', () => {
  const added = withRole(JSON.stringify({ roles: { PM01: {} }, agent: 'x' }, null, 2), 'QA01', {});
  expect(JSON.parse(added)).toEqual({ roles: { PM01: {}, QA01: {} }, agent: 'x' });
});
