import { testDays } from './support/day.ts';

testDays('opencode');
