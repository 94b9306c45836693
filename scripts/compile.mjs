// Bundles the command into dist/. Node spends most of a start on finding modules, and agents run `agentteam` often.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

// An install that has no dist makes one in another folder, to send to a host.
const [dist = 'dist'] = process.argv.slice(2);
rmSync(dist, { recursive: true, force: true });
const options = {
  // Two levels down, like the source, so that the package's root is found in the same way.
  outdir: `${dist}/cli`,
  bundle: true,
  // Each dynamic import stays a file of its own, which only the commands that need it load.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  // React's development build is half of the TUI's code, and leaks.
  define: { 'process.env.NODE_ENV': '"production"' },
  alias: {
    // Its main file hides its requires from a bundler.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
  },
  // As a literal, a pattern of all emoji is built when its file is parsed, whether it is used or not.
  supported: { 'regexp-set-notation': false },
  lineLimit: 200,
  legalComments: 'linked',
  external: ['node-pty', 'fs-native-extensions', 'react-devtools-core', 'ws'],
  // CommonJS dependencies call `require`, which an ES module lacks.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
};
// Built apart, so that neither is cut into more files for the other's sake.
await Promise.all(
  ['src/cli/main.ts', 'src/tui/ui-thread.ts'].map((entry) => build({ ...options, entryPoints: [entry] })),
);
