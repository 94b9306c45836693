// A scripted builder for the benchmark. For each task it works for TASK_MS, adds a file, and replies as an agent does.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

let box = '';
let working = false;

const paint = () => process.stdout.write(`\x1b[H\x1b[2Jbuilder\r\n${working ? 'esc to interrupt' : `> ${box}`}`);

async function submit() {
  const [task] = /TASK-[\w-]+/.exec(box) ?? [];
  [box, working] = ['', true];
  if (task) {
    await sleep(Number(process.env.TASK_MS));
    writeFileSync(`${task}.txt`, 'built\n');
    await promisify(execFile)('agentteam', ['reply', task, '--verdict', 'pass', '--body', 'Built.']);
  }
  working = false;
  paint();
}

process.stdin.setRawMode(true).setEncoding('utf8').on('end', process.exit);
process.stdin.on('data', (text) => {
  for (const key of text.replace(/\x1b\[20[01]~/g, '')) {
    if (key === '\r') void submit();
    else box = key === '\x7f' ? box.slice(0, -1) : box + key;
  }
  paint();
});
process.stdout.on('resize', paint).write('\x1b[?2004h');
paint();
