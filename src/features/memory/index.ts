import type { Feature } from '../../team/live-team.ts';
import { remember } from './commands/remember.ts';
import { search } from './commands/search.ts';
import { memoryIndex } from './memories.ts';

/** What the team has decided, kept in files that every role is told of. */
export const memory: Feature = {
  instructions: memoryIndex,
  commands: { Memory: [remember, search] },
};
