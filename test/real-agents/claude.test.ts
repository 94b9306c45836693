import { HABITS, SMALLEST, testDay } from './support/day.ts';
import {
  BASICS,
  CLAUDE_PLAN,
  CLEARING,
  HISTORY,
  IN_A_ROW,
  PROCESSES,
  RESTARTS,
  SUSPENDING,
  TOKENS,
} from './support/steps.ts';

const agent = 'claude';

testDay(
  { agent, name: 'plain' },
  { ...BASICS, ...IN_A_ROW, ...SUSPENDING, ...PROCESSES, ...HISTORY, ...CLEARING, ...TOKENS, ...RESTARTS },
);
testDay({ agent, name: 'small', size: SMALLEST }, { ...BASICS, ...IN_A_ROW });
testDay({ agent, name: 'habits', habits: HABITS }, { ...BASICS, ...CLAUDE_PLAN });
testDay({ agent, name: 'no report', habits: { subscription: true, statusLine: true } }, { ...BASICS, ...CLAUDE_PLAN });
testDay(
  { agent, name: 'older', habits: { older: true, subscription: true, statusLine: true } },
  { ...BASICS, ...RESTARTS, ...CLAUDE_PLAN },
);
