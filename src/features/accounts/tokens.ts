import { messageOf } from '../../support/errors.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import type { Spent, Work } from './events.ts';
import { AccountHistory, NOTHING } from './history.ts';

/** Charges a turn with what its agent's records hold beyond what the journal has counted. It never rejects. */
export async function countTokens(team: LiveTeam, work: Work): Promise<void> {
  const { role, agent, model, conversation, turn, ticket } = work;
  try {
    const total = await onRecord(team, work);
    const spent =
      total && beyond(total, team.store.getState().history.of(AccountHistory).counted.get(conversation) ?? NOTHING);
    if (spent) team.record({ type: 'worked', role, agent, model, conversation, turn, ticket, spent });
  } catch (error) {
    team.tell({ key: `tokens:${conversation}`, role, text: `${role}'s tokens cannot be counted: ${messageOf(error)}` });
  }
}

async function onRecord(team: LiveTeam, work: Work): Promise<Spent | null> {
  const { project, history } = team.store.getState();
  const role = project.roles.find(({ id }) => id === work.role);
  if (!role) return null;
  const folder = history.roles.conversations.get(work.conversation)?.folder ?? role.folder;
  const added = team.runners.get(role.id)?.shellVariables;
  return team.machineOf(role.host).programs.usage({ ...role, agent: work.agent, folder }, work.conversation, added);
}

/** Agents clear out old records, and a total that shrinks gives nothing back. */
function beyond(total: Spent, counted: Spent): Spent | null {
  const more = (key: keyof Spent): number => Math.max(0, (total[key] ?? 0) - (counted[key] ?? 0));
  const tokens = { input: more('input'), cached: more('cached'), output: more('output') };
  return Object.values(tokens).some(Boolean) ? { ...tokens, cost: total.cost === null ? null : more('cost') } : null;
}
