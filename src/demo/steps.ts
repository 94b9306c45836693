import { readFileSync } from 'node:fs';
import type { Verdict } from '../tickets/ticket.ts';
import {
  ACCEPTANCE_TEST,
  CLEARS_COUNT,
  LOCKED_PAGE,
  PASSWORD_RULE,
  PASSWORD_TEST,
  throttledLogin,
  UNIT_TEST,
} from './shop.ts';
import { runNode, think, writeFile } from './tools.ts';

export interface Report {
  verdict: Verdict;
  /** The text under each heading. */
  sections: Record<string, string>;
  steps?: string[];
}

export interface Turn {
  round: number;
  /** The check has sent the work back. */
  repair: boolean;
}

async function plan(): Promise<Report> {
  await think('Reading src/login.js, and writing down what to build.');
  const task = 'Count the wrong passwords of each user in `src/login.js`.';
  const criteria =
    '1. After three wrong passwords in a row, `login` returns `locked`.\n2. A good login clears the count.';
  const sections = {
    Task: task,
    Design: 'Keep the counts in memory. The front end gets a page for a locked account.',
    Contract: criteria,
    Files: '- `src/login.js`',
    'What not to do': 'Add no dependency.',
    'Acceptance criteria': 'Those of the contract.',
  };
  return { verdict: 'pass', sections, steps: ['backend', 'frontend'] };
}

function built(files: string): Report {
  return {
    verdict: 'pass',
    sections: {
      Files: files,
      Contract: 'Clause 1.',
      Risks: 'A restart forgets the counts.',
      Handover: 'The counts live in memory.',
    },
  };
}

async function buildLimiter({ round, repair }: Turn): Promise<Report> {
  const attempt = round > 1 ? 3 : repair ? 2 : 1;
  if (attempt > 1)
    await think(
      attempt === 2 ? 'The check is right: I was off by one.' : 'A good login leaves the old failures counted.',
    );
  await writeFile('src/login.js', throttledLogin(attempt));
  if (attempt === 1) await writeFile('test/login.test.js', UNIT_TEST);
  if (attempt === 1) await think('That looks right. No need to run it.');
  else await runNode('--test', 'test/login.test.js');
  return built('- `src/login.js`\n- `test/login.test.js`');
}

async function buildPage(): Promise<Report> {
  await writeFile('public/locked.html', LOCKED_PAGE);
  return built('- `public/locked.html`');
}

export async function buildPasswordRule(): Promise<Report> {
  await think('This has a branch of its own, so the work on logins is not in my way.');
  await writeFile('test/password.test.js', PASSWORD_TEST);
  await think('The test should fail first.');
  await runNode('--test', 'test/password.test.js');
  await writeFile('src/password.js', PASSWORD_RULE);
  await runNode('--test', 'test/password.test.js');
  await think('Now it passes.');
  const sections = {
    Files: '- `src/password.js`\n- `test/password.test.js`',
    Contract: '`isStrong` wants twelve characters.',
    Risks: 'Nothing calls it yet.',
    Handover: 'Sign-up should call `isStrong`.',
  };
  return { verdict: 'pass', sections };
}

async function ran(...command: string[]): Promise<Report> {
  const { passed, report } = await runNode(...command);
  return {
    verdict: passed ? 'pass' : 'fail',
    sections: { Result: `\`\`\`\n${report}\n\`\`\`` },
    steps: passed ? [] : ['backend'],
  };
}

async function acceptanceTest(): Promise<Report> {
  await writeFile('test/acceptance.test.js', ACCEPTANCE_TEST);
  return ran('--test', 'test/acceptance.test.js');
}

async function accept(): Promise<Report> {
  await think('Reading the change against the request.');
  return {
    verdict: 'pass',
    sections: {
      Summary: 'Accounts lock after three wrong passwords in a row.',
      Handover: 'The limiter is in `src/login.js`.',
    },
  };
}

/** In a team with no tester, it falls to the reviewer to find the fault. */
export async function closeReview(): Promise<Report> {
  if (readFileSync('src/login.js', 'utf8').includes(CLEARS_COUNT)) return accept();
  await think('Criterion 2 is not met.');
  return { verdict: 'fail', sections: { 'Missing work': 'A good login does not clear the count.' } };
}

/** What a scripted agent does for each step, whichever role it plays, so that a reassigned step still gets done. */
export const STEPS: Record<string, (turn: Turn) => Promise<Report>> = {
  design: plan,
  brief: plan,
  plan,
  build: buildLimiter,
  backend: buildLimiter,
  frontend: buildPage,
  test: acceptanceTest,
  review: accept,
  decide: accept,
  accept,
  deploy: () => ran('deploy.js', 'staging'),
};
