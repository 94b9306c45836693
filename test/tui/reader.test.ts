import { afterEach, expect, test, vi } from 'vitest';
import { tokenReader } from '../../src/tui/input/reader.ts';
import { PING, PONG } from '../../src/tui/input/reports.ts';

afterEach(() => vi.useRealTimers());

function reader() {
  vi.useFakeTimers();
  const [keys, written] = [[], []];
  const read = tokenReader(
    (tokens) => keys.push(...tokens.map(({ bytes }) => bytes)),
    (bytes) => written.push(bytes),
  );
  /** These bytes arrive, and then some time passes. */
  const arrive = (bytes: string, ms: number) => {
    read(Buffer.from(bytes, 'latin1'));
    vi.advanceTimersByTime(ms);
  };
  return { keys, written, arrive };
}

test('an Esc takes one round trip, and a report that is 300 ms late is still whole', () => {
  const { keys, written, arrive } = reader();
  arrive(PONG, 1);
  arrive('\x1b', 20);
  expect([keys, written]).toEqual([[], [PING]]);
  arrive(PONG, 0);
  expect(keys).toEqual(['\x1b']);

  arrive('\x1b', 300);
  arrive(`[<35;1;1M${PONG}`, 1000);
  expect(keys).toEqual(['\x1b', '\x1b[<35;1;1M']);
});

test('a terminal that answers no pings keeps its quick Esc, and the rest of a report is not typed', () => {
  const { keys, written, arrive } = reader();
  arrive('\x1b', 20);
  expect([keys, written]).toEqual([['\x1b'], []]);
  arrive('[<35;1;1M', 0);
  expect(keys).toEqual(['\x1b', '\x1b[<35;1;1M']);
});
