/**
 * The subcommands that a role may run with no dialog: those that its instructions name, and that touch only tickets and
 * memories. The rest can start programs, read other panes or steer colleagues, so the person's own rules decide.
 */
export const ROLE_SUBCOMMANDS: readonly string[] = [
  'send',
  'reply',
  'start',
  'revise',
  'cancel',
  'archive',
  'tickets',
  'changes',
  'show',
  'batch',
  'timeline',
  'diff',
  'status',
  'brief',
  'search',
  'remember',
];
