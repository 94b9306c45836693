/** A shell command that the server ran. `mark` is its process tag, by which the next server finds and ends it. */
export type ShellEvent =
  { type: 'spawned'; mark: string; command: string; root: string } | { type: 'reaped'; mark: string };
