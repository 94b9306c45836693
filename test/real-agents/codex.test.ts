import { SMALLEST, testDay } from './support/day.ts';
import { BASICS, CONVERSATIONS, PROCESSES } from './support/steps.ts';

const agent = 'codex';

testDay({ agent, name: 'plain' }, { ...BASICS, ...PROCESSES, ...CONVERSATIONS });
testDay({ agent, name: 'small', size: SMALLEST }, BASICS);
