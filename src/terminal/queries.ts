import type { IParser } from '@xterm/headless';
import { version } from '../support/install.ts';

/** In the form in which a terminal reports them, `rgb:ffff/ffff/ffff`. */
export interface Colours {
  foreground: string;
  background: string;
}

/** The colours of the person's terminal, from which programs choose a light or a dark theme. Dark until we know. */
export const terminalColours: Colours = { foreground: 'rgb:e5e5/e5e5/e5e5', background: 'rgb:0000/0000/0000' };

const COLOUR_QUERIES = [
  [10, 'foreground'],
  [11, 'background'],
] as const;

/** The private mode in which a program is told of each change of theme. */
const THEME_MODE = 2031;
const THEME_QUERY = 996;

/** Says whether the terminal is dark or light. */
export function themeReport(): string {
  return `\x1b[?997;${isDark(terminalColours.background) ? 1 : 2}n`;
}

export function isDark(colour: string): boolean {
  const [red = 0, green = 0, blue = 0] = colour
    .slice('rgb:'.length)
    .split('/')
    .map((digits) => Number.parseInt(digits, 16) / (16 ** digits.length - 1));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 0.5;
}

/** Answers questions about the theme. Returns the way to tell whether the program wants to hear of changes. */
export function followThemeMode(parser: IParser, answer: (reply: string) => void): () => boolean {
  let wanted = false;
  // A handler that returns false leaves the sequence to xterm, which knows the other modes.
  for (const final of ['h', 'l']) {
    parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
      if (modes.includes(THEME_MODE)) wanted = final === 'h';
      return false;
    });
  }
  parser.registerEscHandler({ final: 'c' }, () => {
    wanted = false;
    return false;
  });
  parser.registerCsiHandler({ prefix: '?', intermediates: '$', final: 'p' }, ([mode]) => {
    if (mode === THEME_MODE) answer(`\x1b[?${THEME_MODE};${wanted ? 1 : 2}$y`);
    return mode === THEME_MODE;
  });
  parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
    if (query === THEME_QUERY) answer(themeReport());
    return query === THEME_QUERY;
  });
  return () => wanted;
}

/** Answers the queries that xterm leaves to its host. */
export function answerQueries(parser: IParser, answer: (reply: string) => void): void {
  for (const [code, name] of COLOUR_QUERIES) {
    parser.registerOscHandler(code, (request) => {
      if (request === '?') answer(`\x1b]${code};${terminalColours[name]}\x1b\\`);
      return true;
    });
  }
  parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => {
    answer(`\x1bP>|agentteam ${version}\x1b\\`);
    return true;
  });
}
