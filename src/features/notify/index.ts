import type { Feature } from '../../team/live-team.ts';
import { notifyCommand } from './command.ts';
import { notifyKeys } from './config.ts';
import { isUntold, sendNews } from './duties.ts';
import { NotifyHistory } from './history.ts';

/** Tells the person by webhook when the team needs them. */
export const notify: Feature = {
  config: notifyKeys,
  fold: NotifyHistory,
  keeps: isUntold,
  commands: { Integration: [notifyCommand] },
  start: sendNews,
};
