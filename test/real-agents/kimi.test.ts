import { testDay } from './support/day.ts';
import { BASICS, IN_A_ROW, RESTARTS, SUSPENDING } from './support/steps.ts';

const agent = 'kimi';

testDay({ agent, name: 'plain' }, { ...BASICS, ...IN_A_ROW, ...SUSPENDING, ...RESTARTS });
