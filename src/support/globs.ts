import { posix } from 'node:path';
import picomatch from 'picomatch';

const OPTIONS = { dot: true };
const SPECIAL = /[*?[\]{}()!+@]/;

/** Whether globs cover a path. A folder covers all below it, and `!glob` takes files out again. */
export function covers(globs: string[], path: string): boolean {
  return matcherFor(globs)(path);
}

/** The same for many paths. */
export function matcherFor(globs: string[]): (path: string) => boolean {
  const compile = (list: string[]): ((path: string) => boolean) =>
    picomatch(
      list.flatMap((glob) => [tidy(glob), `${tidy(glob)}/**`]),
      OPTIONS,
    );
  const isCovered = compile(globs.filter((glob) => !glob.startsWith('!')));
  const isException = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => isCovered(path) && !isException(path);
}

/** Whether some file could match both globs. In doubt, it could. */
export function mayOverlap(a: string, b: string): boolean {
  return !a.startsWith('!') && !b.startsWith('!') && partsOverlap(partsOf(a), partsOf(b));
}

function tidy(glob: string): string {
  return posix
    .normalize(glob)
    .replace(/^\/|\/$/g, '')
    .replace(/^\.?$/, '**');
}

function partsOf(glob: string): string[] {
  // A choice that spans folders could lead anywhere below its start.
  const parts = tidy(glob)
    .replace(/[^/]*[{(][^})]*\/.*/, '**')
    .split('/');
  // A last part with no extension may be a folder.
  return /.\.[^.*]+$/.test(parts.at(-1) ?? '') ? parts : [...parts, '**'];
}

function partsOverlap(a: string[], b: string[]): boolean {
  const [first, second] = [a.indexOf('**'), b.indexOf('**')];
  if (first < 0 && second < 0) return a.slice(0, b.length).every((part, index) => namesOverlap(part, b[index] ?? ''));
  // Around a `**`, only what comes before the first and after the last is certain.
  const agree = (x: string[], y: string[]): boolean => {
    const certain = Math.min(...[x, y].map((parts) => [...parts, '**'].indexOf('**')));
    return x.slice(0, certain).every((part, index) => namesOverlap(part, y[index] ?? ''));
  };
  return agree(a, b) && agree(a.toReversed(), b.toReversed());
}

function namesOverlap(a: string, b: string): boolean {
  if (a === b) return true;
  if (!SPECIAL.test(a)) return b !== '' && picomatch.isMatch(a, b, OPTIONS);
  if (!SPECIAL.test(b)) return namesOverlap(b, a);
  const [x, y] = [a.split(SPECIAL), b.split(SPECIAL)];
  const [headX = '', headY = '', tailX = '', tailY = ''] = [x[0], y[0], x.at(-1), y.at(-1)];
  return (headX.startsWith(headY) || headY.startsWith(headX)) && (tailX.endsWith(tailY) || tailY.endsWith(tailX));
}
