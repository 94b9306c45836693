import type { Ui } from '../ui.ts';
import { reviewApproval } from './approve.ts';

/** Opens what the person is to judge. `reference` is the id of an approval. */
export function review(ui: Ui, reference: string): void {
  reviewApproval(ui, reference);
}
