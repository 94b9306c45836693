#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';

// The client starts its second thread from this file too.
const [folder, entry] = isMainThread ? ['cli', 'main'] : ['tui', 'ui-thread'];
const compiled = new URL(`../dist/cli/${entry}.js`, import.meta.url);

if (existsSync(compiled)) {
  await import(compiled.href);
} else {
  // npm cannot run a build step for a global install from git, so that route runs the source.
  const { register } = await import('tsx/esm/api');
  register({ tsconfig: fileURLToPath(new URL('../tsconfig.json', import.meta.url)) });
  await import(`../src/${folder}/${entry}.ts`);
}
