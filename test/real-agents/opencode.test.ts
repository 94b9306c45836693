import { HABITS, SMALLEST, testDay } from './support/day.ts';
import { BASICS, CLEARING, HISTORY, IN_A_ROW, PROCESSES, RESTARTS, SUSPENDING, TOKENS } from './support/steps.ts';

const agent = 'opencode';

testDay(
  { agent, name: 'plain' },
  { ...BASICS, ...IN_A_ROW, ...SUSPENDING, ...PROCESSES, ...HISTORY, ...CLEARING, ...TOKENS, ...RESTARTS },
);
testDay({ agent, name: 'small', size: SMALLEST }, { ...BASICS, ...IN_A_ROW });
testDay({ agent, name: 'habits', habits: HABITS }, BASICS);
