import { SMALLEST, testDay } from './support/day.ts';
import { BASICS, CLEARING, HISTORY, IN_A_ROW, PROCESSES, RESTARTS, SUSPENDING, TOKENS } from './support/steps.ts';

const agent = 'pi';

testDay(
  { agent, name: 'plain' },
  { ...BASICS, ...IN_A_ROW, ...SUSPENDING, ...PROCESSES, ...CLEARING, ...HISTORY, ...TOKENS, ...RESTARTS },
);
testDay({ agent, name: 'small', size: SMALLEST, habits: { noColour: true } }, BASICS);
