import type { Syntax } from '../../api/review.ts';
import { savedColours } from '../../api/saved-colours.ts';
import { isDark } from '../../terminal/queries.ts';
import { depthOf } from '../screen/colour.ts';

/** SGR parameters for an added or a removed line. */
interface Side {
  line: string;
  word: string;
}

export interface Theme {
  '+': Side;
  '-': Side;
  ' ': Side;
  /** Without backgrounds, a changed line is known by its own colour, which syntax must not cover. */
  tinted: boolean;
}

/** The terminal's own sixteen colours, so that they suit its theme. */
export const SYNTAX_STYLES: Record<Syntax, string> = {
  keyword: '35',
  string: '33',
  comment: '2;3',
  number: '36',
  name: '1',
  type: '36',
  meta: '',
};

const PLAIN: Side = { line: '', word: '' };
/** The backgrounds of an added line, its changed words, a removed line and its changed words. */
const TINTS = {
  true: {
    dark: ['2;18;48;30', '2;28;92;48', '2;62;24;28', '2;122;38;44'],
    light: ['2;226;252;232', '2;168;238;184', '2;255;233;231', '2;255;190;188'],
  },
  256: { dark: ['5;22', '5;28', '5;52', '5;88'], light: ['5;194', '5;157', '5;224', '5;217'] },
};

export function currentTheme(): Theme {
  const depth = depthOf(process.env);
  if (depth === 'none' || depth === 16)
    return { '+': { line: '32', word: '32;7' }, '-': { line: '31', word: '31;7' }, ' ': PLAIN, tinted: false };
  const { background } = savedColours();
  // A terminal that does not say may be white, and its own text would then be black on our dark tint.
  const text = background ? '' : '38;5;254;';
  const tints = TINTS[depth][!background || isDark(background) ? 'dark' : 'light'];
  const [added = '', addedWord = '', removed = '', removedWord = ''] = tints.map((tint) => `${text}48;${tint}`);
  return { '+': { line: added, word: addedWord }, '-': { line: removed, word: removedWord }, ' ': PLAIN, tinted: true };
}
