import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { StatusLine } from '../../src/tui/chrome/status-line.tsx';

test('the hint for help gives way to what needs the person', () => {
  const calls = [{ text: '1 needs you (C-b a)', colour: 'yellow' }];
  const keys = { prefix: 'C-b', help: '?' };
  const props = {
    project: 'shop',
    calls,
    figures: [],
    keys,
    readOnly: false,
    nested: true,
    hints: null,
    message: null,
  };
  const at = (width: number) => render(createElement(StatusLine, { ...props, width })).lastFrame();
  expect(at(50)).toContain('1 needs you (C-b a)');
  expect(at(80)).toMatch(/1 needs you \(C-b a\).*twice, then \?/);
});
