// Writes the files that are made from the code. A test fails while one of them is out of date.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { configJsonSchema } from '../../src/commands/team/schema.ts';
import { packageRoot } from '../../src/support/install.ts';
import { commandsPage } from './commands.ts';
import { configPage } from './config.ts';

const SCHEMA_FILE = 'agentteamrc.schema.json';

writeFileSync(join(packageRoot, 'docs/commands.md'), commandsPage());
writeFileSync(join(packageRoot, 'docs/config.md'), configPage());
writeFileSync(join(packageRoot, SCHEMA_FILE), JSON.stringify(configJsonSchema(), null, 2));
await execa('biome', ['format', '--write', SCHEMA_FILE, 'docs/commands.md', 'docs/config.md'], {
  cwd: packageRoot,
  preferLocal: true,
});
