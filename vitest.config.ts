import { defineConfig } from 'vitest/config';

// Tests wait on conditions. These limits only end one that hangs, so they allow for a slow, busy machine.
const patience = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 40_000, interval: 25 } } };
// Three real CLIs share two cores, and one wait can span a CLI's start and a whole turn.
const realAgentsPatience = {
  testTimeout: 300_000,
  expect: { poll: { timeout: 120_000, interval: 25 } },
  env: { TEST_WAIT_MS: '120000' },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...patience,
          name: 'main',
          // Loading the modules anew for each file took a quarter of the time.
          isolate: false,

          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/{real-agents,install,system}/**'],
        },
      },
      { test: { ...patience, ...realAgentsPatience, name: 'agents', include: ['test/real-agents/*.test.ts'] } },
      { test: { ...patience, name: 'install', include: ['test/install/*.test.ts'], testTimeout: 300_000 } },
      { test: { ...patience, name: 'system', include: ['test/system/*.test.ts'] } },
    ],
    // Scenarios spend most of their time waiting on other processes.
    maxWorkers: 3,
  },
  oxc: { jsx: { runtime: 'automatic' } },
});
