// Checks the rules for imports that docs/architecture.md gives. Biome finds circles between files, but not folders.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importFaults } from './rules.ts';

const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => /\.tsx?$/.test(file));
const faults = importFaults(new Map(files.map((file) => [file, readFileSync(join('src', file), 'utf8')])));
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
