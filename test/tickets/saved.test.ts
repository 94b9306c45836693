import { describe, expect, test } from 'vitest';
import { readRoleFile } from '../../src/config/role-file.ts';
import { loadProject } from '../../src/features/load.ts';
import { scratch } from '../support/scratch.ts';
import { front, read } from './workspace.ts';

const TASK = '@001-PM01-to-DEV01';
const WAYS: [string, (text: string) => string][] = [
  ['a BOM', (text) => `\ufeff${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['blank lines above', (text) => `\n \n${text}`],
  ['spaces at the ends of lines', (text) => text.replaceAll('\n', '  \n')],
  ['no last line end', (text) => text.trimEnd()],
];

describe('a ticket', () => {
  const CLEAN = front(
    'type: task\npriority: P1\ndepends_on: [@000]\nfiles: [src/**]',
    '# 登录限流\n\n**Status:** Done',
  );
  const meaning = (saved: string | Uint8Array) => {
    const { title, type, priority, dependsOn, files, status, warnings } = read({ [`${TASK}.md`]: saved }).entry(
      TASK,
    ).ticket;
    return { title, type, priority, dependsOn, files, state: status?.state, warnings };
  };
  const MEANT = {
    title: '登录限流',
    type: 'task',
    priority: 1,
    dependsOn: ['TASK-20260105-000'],
    files: ['src/**'],
    state: 'done',
  };

  test.each([
    ...WAYS,
    ['other letter case', (text) => text.replace(/^\w+:|task$|Done/gm, (word) => word.toUpperCase())],
    ['no-break spaces', (text) => text.replaceAll(' ', '\u00a0')],
    ['full-width colons', (text) => text.replace(/: ?/g, '：')],
  ])('means the same with %s', (_, save) => {
    expect(meaning(save(CLEAN))).toEqual({ ...MEANT, warnings: [] });
  });

  test('costs only a warning if its front matter is not valid YAML, or its bytes are not UTF-8', () => {
    expect(meaning(CLEAN.replace('type', 'summary: limit: three\ntype'))).toEqual({
      ...MEANT,
      warnings: [expect.stringContaining('not valid YAML')],
    });
    for (const encoding of ['latin1', 'utf16le'] as const) {
      expect(meaning(Buffer.from(`\ufeff# Café\n`, encoding)).warnings).toEqual([expect.stringContaining('not UTF-8')]);
    }
  });
});

describe('a config and its role files', () => {
  const CONFIG = 'roles:\n  PM01: { name: 策划, prompt: PM.md }\n';
  const load = (config: string | Uint8Array) => loadProject(scratch({ '.agentteamrc': config, 'PM.md': '# PM' }));

  test.each(WAYS)('mean the same with %s', (_, save) => {
    expect(load(save(CONFIG)).config).toEqual(load(CONFIG).config);
    const root = scratch({
      'PM.md': save('---\nalwaysApply: true\n---\n# 策划\n'),
      'PM.yaml': save('identity: 策划\nforbidden:\n  - deploy\n'),
    });
    expect(readRoleFile(root, 'PM.md', '').trim()).toBe('# 策划');
    expect(readRoleFile(root, 'PM.yaml', '')).toBe('## Who you are\n\n策划\n\n## What you must not do\n\n- deploy');
  });

  test.each([
    [CONFIG.replace('roles:', 'roles：'), '.agentteamrc:1: this has a full-width colon'],
    [CONFIG.replace('name: ', 'name：'), '.agentteamrc:2: this has a full-width colon'],
    [CONFIG.replace(': {', ':\u00a0{'), '.agentteamrc:2: this has a no-break'],
    [`\`\`\`yaml\n${CONFIG}\`\`\`\n`, '.agentteamrc:1: this is a Markdown code fence'],
    [`${CONFIG}limits: { nudges: "3" }`, 'expected a number, without quotes'],
    [`${CONFIG}workspace:`, 'but it has no value'],
    [CONFIG.replace('roles', 'Roles'), 'Did you mean roles?'],
    [Buffer.from(`\ufeff${CONFIG}`, 'utf16le'), 'is not UTF-8'],
  ])('are refused with the cause where they cannot be read: %#', (config, cause) => {
    expect(() => load(config)).toThrow(cause);
  });
});
