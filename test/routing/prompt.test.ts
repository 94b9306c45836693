import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_PROMPT, promptFor } from '../../src/routing/prompt.ts';
import { planInput } from '../support/plan-input.ts';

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
        entry: moved,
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
});
