import { expect, test } from 'vitest';
import { submitPrompt } from '../../src/host/submit-prompt.ts';

test('an Enter that takes effect just as we are about to press it again is a receipt', async () => {
  const shown = { state: 'idle', box: { text: '', scrolled: false } };
  const keys = [];
  const role = {
    seesBox: true,
    lastPrompt: '',
    workedAt: 0,
    look: () => shown,
    pane: { paste: (text) => Object.assign(shown.box, { text }), write: (key) => keys.push(key) },
    keyboard: {
      unhold() {},
      // The person's keys are held again just before each further Enter.
      hold() {
        if (keys.length === 0) return;
        Object.assign(shown, { state: 'working', box: null });
        role.workedAt = Date.now();
      },
    },
  };
  expect(await submitPrompt(role, { prompt: 'Read it ', answered: () => false, wanted: () => true })).toBe('verified');
  expect(keys).toEqual(['\r']);
});
