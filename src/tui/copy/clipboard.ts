import { spawn } from 'node:child_process';

/**
 * Puts text on the person's clipboard. Returns what went wrong, if it is known that the text did not get there.
 * OSC 52 crosses SSH, but Terminal.app and GNOME's terminals ignore it, so on a desktop its own program gets it too.
 */
export async function copyToClipboard(text: string, write: (bytes: string) => void): Promise<string | null> {
  write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  const { env } = process;
  const programs = clipboardPrograms(env);
  for (const program of programs) if (await pipeTo(program, text)) return null;
  if (env.TERM_PROGRAM !== 'Apple_Terminal' && !env.VTE_VERSION) return null;
  const remedy = programs.length > 0 ? `, and ${programs[0]?.[0]} is missing or failed` : ' from another machine';
  return `Not on your clipboard: this terminal takes no copies${remedy}.`;
}

function clipboardPrograms(env: NodeJS.ProcessEnv): string[][] {
  // Over SSH this machine's clipboard is not the person's.
  if (env.SSH_CONNECTION || env.SSH_TTY) return [];
  if (process.platform === 'darwin' || env.TERM_PROGRAM === 'Apple_Terminal') return [['pbcopy']];
  const forX = [
    ['xclip', '-selection', 'clipboard'],
    ['xsel', '--clipboard', '--input'],
  ];
  return [...(env.WAYLAND_DISPLAY ? [['wl-copy']] : []), ...(env.DISPLAY ? forX : [])];
}

function pipeTo([program = '', ...args]: string[], text: string): Promise<boolean> {
  // pbcopy reads its input in the locale's encoding.
  const env = program === 'pbcopy' ? { ...process.env, LC_ALL: 'en_US.UTF-8' } : process.env;
  // The others stay behind to serve the text, and must outlast our terminal.
  const child = spawn(program, args, { env, stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  child.stdin.on('error', () => {}).end(text);
  return new Promise((resolve) => child.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0)));
}
