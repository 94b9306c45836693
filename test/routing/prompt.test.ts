import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_PROMPT, promptFor } from '../../src/routing/prompt.ts';
import { delivered, id, planInput } from '../support/plan-input.ts';

test('whatever the paths, a prompt is one short, harmless line that leads to its ticket', () => {
  const { board } = planInput({
    tickets: { '001-PM01-to-DEV01': '# !rm -rf @secret', '001-DEV01-to-PM01': '---\nverdict: question\n---' },
  });
  const property = fc.property(
    fc.constantFrom(...board.values()),
    fc.string({ maxLength: 120, size: 'max' }),
    fc.boolean(),
    fc.boolean(),
    (entry, folder, resuming, briefed) => {
      const moved = { ...entry, ticket: { ...entry.ticket, path: `/project/${folder}/${entry.id}.md` } };
      const prompt = promptFor({
        entries: [moved],
        role: entry.ticket.to,
        resuming,
        cwd: '/project',
        roleFile: briefed ? null : `/project/${folder}/role.md`,
      });
      expect(prompt).toMatch(/^[A-Z][\w .,/-]+ $/);
      expect(prompt.length).toBeLessThanOrEqual(MAX_PROMPT);
      expect(prompt).toContain('20260105-001');
      expect(prompt).toContain('agentteam reply');
      expect(prompt.startsWith('Resuming')).toBe(resuming);
    },
  );
  fc.assert(property, { seed: 1 });
  const batch = promptFor({
    entries: [...board.values()],
    role: 'PM01',
    resuming: true,
    cwd: '/',
    roleFile: '/role.md',
  });
  expect(batch).toMatch(/^Resuming, read the output of agentteam batch \w+ as the role in role.md [\w ,]+ $/);
  expect(batch.length).toBeLessThanOrEqual(MAX_PROMPT);
});

test('a note on a cancelled task does not tell the role to go on with its work', () => {
  const [task, note] = ['001-ADMIN-to-DEV01', '001-ADMIN-to-DEV01-2'];
  const given = planInput({
    tickets: { [task]: '# Throttle', [note]: `---\ntype: note\nin_reply_to: ${id(task)}\n---\n# Use Redis` },
    events: [delivered('DEV01', task), { type: 'cancelled', tickets: [id(task)], by: 'ADMIN' }],
  });
  const request = { entries: [given.entry(note)], role: 'DEV01', resuming: false, cwd: '/', roleFile: null };
  expect(promptFor(request)).toMatch(/ but do not go on with 20260105-001, which was called off $/);
});

test('a path with a space in it is not named, since a reader could not tell where it begins', () => {
  const { board } = planInput({ tickets: { '001-PM01-to-DEV01': '# Throttle' } });
  const entries = [...board.values()].map((entry) => ({
    ...entry,
    ticket: { ...entry.ticket, path: `/tea shop/${entry.id}.md` },
  }));
  const request = { entries, role: 'DEV01', resuming: false, cwd: '/', roleFile: '/tea shop/role.md' };
  expect(promptFor(request)).toMatch(/^Read the output of agentteam show 20260105-001 as agentteam brief says /);
  expect(promptFor({ ...request, cwd: '/tea shop' })).toMatch(/^Read TASK-\S+\.md as the role in role\.md /);
});
