import { HABITS, SMALLEST, testDay } from './support/day.ts';
import {
  BASICS,
  CLEARING,
  CODEX_PLAN,
  HISTORY,
  IN_A_ROW,
  PROCESSES,
  RESTARTS,
  SUSPENDING,
  TOKENS,
} from './support/steps.ts';

const agent = 'codex';

testDay(
  { agent, name: 'plain' },
  { ...BASICS, ...IN_A_ROW, ...SUSPENDING, ...PROCESSES, ...HISTORY, ...CLEARING, ...TOKENS, ...RESTARTS },
);
testDay({ agent, name: 'small', size: SMALLEST }, { ...BASICS, ...IN_A_ROW });
testDay({ agent, name: 'habits', habits: HABITS }, { ...BASICS, ...CODEX_PLAN });
testDay({ agent, name: 'older', habits: { older: true } }, { ...BASICS, ...RESTARTS });
