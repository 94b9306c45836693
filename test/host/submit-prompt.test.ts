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

test("the person's keys do not undo a prompt that an agent has begun on before it has redrawn its box", async () => {
  const shown = { state: 'idle', box: { text: '', scrolled: false } };
  let staleLooks = 2;
  const role = {
    seesBox: true,
    lastPrompt: '',
    workedAt: 0,
    unsent: null,
    look() {
      if (shown.state !== 'working') return shown;
      role.workedAt = Date.now();
      if (staleLooks-- === 0) shown.box.text = '';
      return shown;
    },
    pane: {
      paste: (text) => Object.assign(shown.box, { text }),
      write: () => Object.assign(shown, { state: 'working' }),
    },
    // The person has typed a letter, which arrives as soon as it is let through.
    keyboard: { hold() {}, unhold: () => role.unsent.makeWayFor('x', shown) },
  };
  expect(await submitPrompt(role, { prompt: 'Read it ', answered: () => false, wanted: () => true })).toBe('verified');
});
