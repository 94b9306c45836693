import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { profileFor } from '../../src/agents/registry.ts';
import { restoreScreen, saveScreen } from '../../src/agents/saved-screen.ts';
import { screenReader } from '../../src/agents/screen-rules.ts';
import { BUILT_IN_AGENTS } from '../../src/config/schema/agents.ts';
import { manualAgents } from '../support/manual.ts';

// Each file is a real CLI's screen as `agentteam capture ROLE --fixture` saved it, with the reading that is right.
// `RECORD=1 npm run test:agents` saves them anew.

const FOLDER = join(import.meta.dirname, 'screens');
const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.json'));
const load = (file: string) => JSON.parse(readFileSync(join(FOLDER, file), 'utf8'));

test.for(files)('%s reads as it should', (file) => {
  const { agent, reading, screen } = load(file);
  const now = Date.now();
  const { state, box } = screenReader(profileFor(agent, agent === 'kimi' ? manualAgents() : {}).screen)(
    restoreScreen(screen, now),
    now,
  );
  expect([state, box?.text]).toEqual([reading.state, reading.box?.text]);
});

test.for([...BUILT_IN_AGENTS, 'kimi'])('%s has a recorded screen of each state', (name) => {
  const states = files.map(load).flatMap(({ agent, reading }) => (agent === name ? reading.state : []));
  expect(states).toEqual(expect.arrayContaining(['idle', 'working', 'asking', 'limited', 'error']));
});

test('a saved screen loses nothing when it is restored', () => {
  for (const { screen } of files.map(load)) expect(saveScreen(restoreScreen(screen, 9e9), 9e9)).toEqual(screen);
});
