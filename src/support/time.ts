const MINUTE = 60_000;

/** The local date as YYYYMMDD. */
export function localDate(time: number): string {
  const date = new Date(time);
  return String(date.getFullYear() * 10_000 + (date.getMonth() + 1) * 100 + date.getDate());
}

/** An age in whole minutes at the finest, so that a screen showing it rarely changes. */
export function formatAge(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / MINUTE);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)}h`;
  return `${Math.floor(minutes / (24 * 60))}d`;
}

/** Stays the same until the clock is set. */
export function clockOffset(): number {
  return Date.now() - performance.now();
}

/** A time at which something happened. One in the future is from before the clock was set back, and counts as long ago. */
export function past(time: number, now: number): number {
  return time > now + 1000 ? 0 : time;
}

/** A time to come, by the local clock: `15:00`, or `Dec 31 15:00` on another day. */
export function formatMoment(time: number, now: number): string {
  const date = new Date(time);
  const clock = date.toTimeString().slice(0, 5);
  return localDate(time) === localDate(now) ? clock : `${date.toDateString().slice(4, 10)} ${clock}`;
}
