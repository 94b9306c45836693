// Reads the workspace in its argument once, in a process of its own, and prints the time and the heap that it took.
import { readAllRecords } from '../../src/features/load.ts';
import { workspaceAt } from '../../src/tickets/workspace.ts';

function heap(): number {
  gc();
  return process.memoryUsage().heapUsed;
}

const before = heap();
const start = performance.now();
const records = readAllRecords(workspaceAt(process.argv[2]), ['PM01', 'DEV01']);
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, megabytes: (heap() - before) / 1e6, tickets: records.board.size }));
