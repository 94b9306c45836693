import type { Feature } from '../../team/live-team.ts';
import { poolLimits } from './config.ts';
import { ConversationHistory } from './history.ts';
import { stopIdleRoles } from './idle-roles.ts';

export { switchConversation } from './conversations.ts';

/** Stops the roles of a pool that have no work, and gives each change a conversation of its own. The plan starts them. */
export const pools: Feature = {
  limits: poolLimits,
  fold: ConversationHistory,
  start: () => ({ duties: [stopIdleRoles] }),
};
