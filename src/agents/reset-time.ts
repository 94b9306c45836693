const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const DAY_MS = 86_400_000;

/** A time is given to the minute, so one that has only just begun is still ahead. */
const SLACK_MS = 60_000;
/** No allowance lasts longer than a month. A later time is a misreading. */
const FURTHEST_MS = 32 * DAY_MS;

const LEAD = String.raw`\b(?:resets?|try again|retry|automatically)`;
const SPAN = /([\d.]+) ?(d|h|m(?!s)|s)[a-z]*/gi;
const AFTER = new RegExp(`${LEAD} (?:in|after) ((?:${SPAN.source}[ ,]*(?:and )?)+)`, 'i');
const DATE = String.raw`(?<name>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?,?(?: \d{4},?)?(?: at)?|(?:\d{4}-)?(?<month>\d\d)-(?<date>\d\d)`;
const CLOCK = String.raw`(?<hour>\d\d?)(?=:\d\d| ?[ap]m)(?::(?<minute>\d\d))?(?::(?<second>\d\d))? ?(?<half>[ap]m)?`;
const ZONE = String.raw`(?<zone>UTC|GMT|[a-z]+(?:/[\w-]+)+)`;
const AT = new RegExp(String.raw`${LEAD}(?: at| on)? (?:(?:${DATE})[ T])?${CLOCK} ?\(?${ZONE}?`, 'i');

/**
 * When an agent says that its usage limit ends, or null if it does not say. "In 2 hours" counts from `shownAt`.
 * "At 3pm" is the first such time after `limitedAt`, so that an old message is not taken to mean tomorrow.
 */
export function resetTime(message: string, shownAt: number, limitedAt: number): number | null {
  const at = fromClock(message, limitedAt) ?? fromSpan(message, shownAt);
  return at !== null && at - shownAt < FURTHEST_MS ? at : null;
}

function fromSpan(message: string, shownAt: number): number | null {
  const spans = [...(AFTER.exec(message)?.[1] ?? '').matchAll(SPAN)];
  const lengths = spans.map(([, amount, unit = '']) => Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0));
  return lengths.length > 0 ? Math.round(lengths.reduce((sum, length) => sum + length, shownAt)) : null;
}

function fromClock(message: string, limitedAt: number): number | null {
  const groups = AT.exec(message)?.groups;
  if (!groups) return null;
  const { name, minute = 0, second = 0, half, zone } = groups;
  const month = name ? MONTHS.indexOf(name.toLowerCase()) : Number(groups.month) - 1;
  const day = Number(groups.day ?? groups.date);
  const hour = half ? (Number(groups.hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(groups.hour);
  const offsetAt = offsetsIn(zone);
  const from = limitedAt - SLACK_MS;
  const first = new Date(from + offsetAt(from));
  for (let ahead = 0; ahead * DAY_MS <= FURTHEST_MS; ahead++) {
    const wall = new Date(first.getTime() + ahead * DAY_MS);
    wall.setUTCHours(hour, Number(minute), Number(second), 0);
    if (day && (wall.getUTCMonth() !== month || wall.getUTCDate() !== day)) continue;
    // The offset that counts is the one at that time, which summer time may have changed.
    const at = wall.getTime() - offsetAt(wall.getTime() - offsetAt(from));
    if (at > from) return at;
  }
  return null;
}

/** How far a zone's clocks are ahead of UTC at a time. A zone that is missing or unknown is this machine's. */
function offsetsIn(timeZone: string | undefined): (at: number) => number {
  const local = (at: number): number => -new Date(at).getTimezoneOffset() * 60_000;
  if (timeZone === undefined) return local;
  try {
    const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    return (at) => {
      const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(at)) ?? [];
      return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    };
  } catch {
    return local;
  }
}
