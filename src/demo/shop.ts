// The source files of the demo's project, at each stage of the work.

export const CHECK = 'node --test test/login.test.js';

function testFile(name: string, body: string): string {
  return `import assert from 'node:assert';
import { test } from 'node:test';
import { login } from '../src/login.js';

test('${name}', () => {
${body}
});
`;
}

export const STARTING_FILES: Record<string, string> = {
  '.gitignore': 'deployed/\n',
  'package.json': `${JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'src/login.js': `const passwords = { guest: 'secret' };

export function login(user, password) {
  return passwords[user] === password ? 'ok' : 'denied';
}
`,
  'test/login.test.js': testFile('the right password gets in', "  assert.equal(login('guest', 'secret'), 'ok');"),
  'deploy.js': `import { cpSync } from 'node:fs';

const [target] = process.argv.slice(2);
cpSync('src', 'deployed/' + target, { recursive: true });
const { login } = await import('./deployed/' + target + '/login.js');
console.log('health of ' + target + ':', login('guest', 'secret'));
`,
};

/** The line that the first attempts lack. */
export const CLEARS_COUNT = 'failures.delete(user);';

/** The first attempt is off by one, which the check finds. The second forgets to clear the count, which a colleague finds. */
export function throttledLogin(attempt: 1 | 2 | 3): string {
  return `const passwords = { guest: 'secret' };
const failures = new Map();

export function login(user, password) {
  const failed = failures.get(user) ?? 0;
  if (failed ${attempt === 1 ? '>' : '>='} 3) return 'locked';
  if (passwords[user] !== password) {
    failures.set(user, failed + 1);
    return 'denied';
  }
${attempt === 3 ? `  ${CLEARS_COUNT}\n` : ''}  return 'ok';
}
`;
}

export const UNIT_TEST: string = testFile(
  'three wrong passwords lock the account',
  `  for (const guess of ['a', 'b', 'c']) login('guest', guess);
  assert.equal(login('guest', 'secret'), 'locked');`,
);

export const ACCEPTANCE_TEST: string = testFile(
  'a good login clears the count',
  `  for (const password of ['a', 'b', 'secret', 'c']) login('guest', password);
  assert.equal(login('guest', 'secret'), 'ok');`,
);

export const LOCKED_PAGE = '<h1>This account is locked</h1>\n<p>There were three wrong passwords in a row.</p>\n';

export const PASSWORD_RULE = `export function isStrong(password) {
  return [...password].length >= 12;
}
`;

export const PASSWORD_TEST = `import assert from 'node:assert';
import { test } from 'node:test';
import { isStrong } from '../src/password.js';

test('a password needs twelve characters', () => {
  assert.deepEqual(['secret', 'correct horse'].map(isStrong), [false, true]);
});
`;
