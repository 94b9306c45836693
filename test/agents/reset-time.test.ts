import { expect, test } from 'vitest';
import { resetTime } from '../../src/agents/reset-time.ts';

const NOW = Date.parse('2026-12-26T16:38:20Z');
const read = (message: string, shownAt = NOW, limitedAt = shownAt) => {
  const at = resetTime(message, shownAt, limitedAt);
  return at && new Date(at).toISOString().slice(0, 19);
};

test.for([
  ["You've hit your 5-hour limit · resets 5:44pm (UTC)", '2026-12-26T17:44:00'],
  ['resets 12am (Asia/Kolkata)', '2026-12-26T18:30:00'],
  ['resets 8am (America/Argentina/Buenos_Aires)', '2026-12-27T11:00:00'],
  ["You've hit your weekly limit · resets Jan 2, 7am (Europe/Berlin)", '2027-01-02T06:00:00'],
  [
    '1. Stop and wait for limit to reset 2. Wait here, then continue automatically at Dec 31, 7:44am UTC',
    '2026-12-31T07:44:00',
  ],
  ['The quota will reset at 12-27 09:25:00 UTC.', '2026-12-27T09:25:00'],
  ['Try again in 2 days 3 hours and 5 minutes.', '2026-12-28T19:43:20'],
  ['Please retry in 1h30m10.4s', '2026-12-26T18:08:30'],
  ['resets 4:38pm (UTC)', '2026-12-26T16:38:00'],
  ['Try again later.', null],
  ['retry 3 of 10', null],
  ['Try again in 400 days', null],
  ['resets Dec 25, 3pm (UTC)', null],
])('%j ends at %s', ([message, at]) => expect(read(message)).toBe(at));

test("a time with no zone, or an unknown one, is by this machine's clock", () => {
  const local = new Date(2026, 11, 31, 7, 47).getTime();
  expect(resetTime('or try again at Dec 31st, 2026 7:47 AM.', NOW, NOW)).toBe(local);
  expect(resetTime('resets Dec 31, 7:47am (Mars/Olympus)', NOW, NOW)).toBe(local);
});

test('a limit that ends after the clocks change ends at the new time', () => {
  expect(read('resets Mar 29, 9am (Europe/Berlin)', Date.parse('2027-03-26T12:00Z'))).toBe('2027-03-29T07:00:00');
});

test('an old message that a restart shows again does not mean tomorrow', () => {
  expect(read('resets 5:44pm (UTC)', Date.parse('2026-12-26T17:50Z'), NOW)).toBe('2026-12-26T17:44:00');
});
