import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { stateLabel } from '../../src/tui/chrome/role-label.ts';
import { Title } from '../../src/tui/chrome/title.tsx';
import { applyKey } from '../../src/tui/dialogs/editor.ts';
import { form } from '../../src/tui/dialogs/form.tsx';
import { draw } from '../../src/tui/screen/region.ts';

const frameOf = (element) => stripVTControlCharacters(render(element).lastFrame());

test('a narrow title gives up the agent before the state and the task', () => {
  const task = { number: '002', title: 'Throttle logins' };
  const state = stateLabel({ state: 'working', paused: true });
  const title = frameOf(
    <Title width={40} focused={false} name="2 DEV01" detail="开发 claude opus" state={state} task={task} />,
  );
  expect(title).toMatch(/^ 2 DEV01 paused, working 002 Throttle.*…/);
  expect(stringWidth(title)).toBeLessThanOrEqual(40);
});

test('a form edits at its cursor, and submits what it shows', () => {
  let submitted = [];
  const fields = [
    { name: 'role', label: 'To', value: 'PM01', choices: ['PM01', 'QA01'] },
    { name: 'title', label: 'Title', value: '' },
  ];
  let dialog = form({
    title: 'New ticket',
    fields,
    submit: (filled) => (submitted = filled.map(({ value }) => value)),
  });
  for (const name of ['限', 'x', 'Left', '流', 'Delete', 'Up', 'Right'])
    dialog = dialog.onKey({ name, text: name.length === 1 ? name : '' });

  expect(frameOf(dialog.view({ cols: 60, rows: 20 }))).toMatch(/To +‹ QA01 ›.*Title +限流/s);
  expect(dialog.onKey({ name: 'Enter', text: '' })).toBeNull();
  expect(submitted).toEqual(['QA01', '限流']);
});

test.each(['👩‍👩‍👧', '🇺🇦', '❤️', 'e\u0301'])('neither a narrow title nor Backspace cuts %s apart', (char) => {
  for (let width = 20; width < 24; width++) {
    const [row] = draw(<Title width={width} focused={false} name="1 A" detail={char.repeat(30)} />, width);
    const shown = row.map(([text]) => text).join('');
    expect(shown).toContain(char);
    expect(shown.replaceAll(char, '')).toMatch(/^[ 1A…─]+$/);
  }
  const backspace = { name: 'Backspace', text: '' };
  expect(applyKey({ before: char + char, after: '' }, backspace, false).before).toBe(char);
});
