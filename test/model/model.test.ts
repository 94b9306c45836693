import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { AGENTTEAM } from '../support/sandbox.ts';
import { simulate } from './simulate.ts';
import { makeWorld } from './world.ts';

const { MODEL_SEEDS, MODEL_PROGRAM = AGENTTEAM[1], MODEL_KEEP } = process.env;
const seeds = (MODEL_SEEDS ?? '1').split(',').flatMap((range) => {
  const [first, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
});
const totals: Record<string, number> = {};

afterAll(() => {
  if (MODEL_SEEDS) console.log(Object.fromEntries(Object.entries(totals).sort()));
});

test.for(seeds)(
  'seed %i: a sloppy role, a person who uses git, and kills harm no work and land none unchecked',
  { timeout: 900_000 },
  async (seed) => {
    const world = makeWorld(seed, MODEL_PROGRAM);
    await simulate(world).catch((error) => world.harm.push(`the test itself: ${error.stack}`));
    for (const [what, times] of Object.entries(world.counts)) totals[what] = (totals[what] ?? 0) + times;
    const harm = [...new Set(world.harm)];
    const story = [world.title, ...world.story, ...harm].join('\n');
    if (MODEL_KEEP) {
      const kept = join(MODEL_KEEP, `seed-${seed}`);
      writeFileSync(`${kept}.txt`, `${story}\n`);
      const filter = (path: string) => path !== world.team.env.AGENTTEAM_RUNTIME_DIR;
      if (harm.length > 0) cpSync(world.team.base, kept, { recursive: true, verbatimSymlinks: true, filter });
    }
    expect(harm, story).toEqual([]);
  },
);
