// `npm run bench -- [SECTION...] [--seconds N] [--rounds N] [--skip PEER] [--profile FOLDER]`. See docs/performance.md.
import { cpus, release, totalmem, type } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { agentteam, peers } from './multiplexers.ts';
import { attach, type Bench, delivery, flood, idle, load, scale, soak } from './panes.ts';
import { Table } from './table.ts';

/** These print tables of their own. */
const apart = (module: () => Promise<{ run(): Promise<void> }>) => async () => {
  console.log();
  await (await module()).run();
};

const SECTIONS: Record<string, (bench: Bench) => Promise<void>> = {
  load,
  flood,
  idle,
  attach,
  delivery,
  scale,
  soak,
  remote: async (bench) => (await import('./remote.ts')).remote(bench),
  tickets: apart(() => import('./tickets.ts')),
  history: apart(() => import('./history.ts')),
  backlog: apart(() => import('./backlog.ts')),
  git: apart(() => import('./git.ts')),
  pools: apart(() => import('./pools.ts')),
  review: apart(() => import('./review.ts')),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '20' },
    rounds: { type: 'string', default: '3' },
    skip: { type: 'string', multiple: true, default: [] },
    profile: { type: 'string' },
  },
});
const [seconds, rounds] = [Number(values.seconds), Number(values.rounds)];
const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) refuse(`There is no section ${unknown}. There are: ${Object.keys(SECTIONS).join(', ')}.`);
if (!(seconds > 0 && rounds >= 1)) refuse('--seconds and --rounds take a positive number.');
if (process.platform !== 'linux') refuse('The benchmark reads /proc, so it runs on Linux only.');

const ours = agentteam(values.profile && resolve(values.profile));
const muxes = [ours, ...peers().filter(({ name }) => !values.skip.includes(name))];
const machine = `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()} ${release()}`;
console.log(`${machine}, Node ${process.versions.node}; ${muxes.map((mux) => mux.version()).join(', ')}.\n`);

const table = new Table(muxes.map(({ name }) => name));
for (const [name, section] of Object.entries(SECTIONS)) {
  const wanted = positionals.length > 0 ? positionals.includes(name) : name !== 'soak';
  if (wanted) await section({ muxes, table, seconds, rounds });
}

function refuse(message: string) {
  console.error(message);
  process.exit(2);
}
