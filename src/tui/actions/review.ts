import type { Ui } from '../ui.ts';
import { reviewApproval } from './approve.ts';
import { offerMerge } from './git.ts';

/** Opens what the person is to judge. `reference` is the id of a change or of an approval. */
export function review(ui: Ui, reference: string): void {
  const request = ui.store.getState().snapshot.tickets.find(({ id }) => id === reference);
  if (request) offerMerge(ui, request);
  else reviewApproval(ui, reference);
}
