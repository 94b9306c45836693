import type { Feature } from '../../team/live-team.ts';
import { reviewEdit, reviewRead, reviewSource } from './commands.ts';

export { filesToReview } from './files.ts';

/** Gathers what the person reviews, and keeps their comments until they are sent. Clients draw it. */
export const review: Feature = {
  commands: { Changes: [reviewRead, reviewSource, reviewEdit] },
};
