import type { IUnicodeVersionProvider } from '@xterm/headless';
import { eastAsianWidth } from 'get-east-asian-width';

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u;
/** Marks that take a cell of their own beside their letter, as in Hindi. */
const SPACING = /[\p{Mc}\uff9e\uff9f]/u;
/** Only these can continue a character that has just one code point so far. */
const CONTINUING = /[\p{M}\p{Grapheme_Extend}\p{Emoji_Modifier}\p{Regional_Indicator}\u1160-\u11ff\ud7b0-\ud7ff]/u;
/** A flag, a keycap, a skin tone, joined pictures, or a symbol that asks to be drawn as an emoji. */
const EMOJI_SEQUENCE =
  /^(?:\p{RI}{2}|[\d#*]\ufe0f?\u20e3|\p{ExtPict}(?:\p{Emoji_Modifier}|.*\u200d\p{ExtPict})|(?![\d#*])\p{Emoji}\ufe0f)/u;
/** No real character has more UTF-16 units. Without a limit, a flood of marks would take quadratic time. */
const LONGEST_CHARACTER = 64;

/** The bits of a code point's class. The lowest two are its width. */
const [WIDTH, MAY_JOIN, KNOWN] = [3, 4, 8];
/** Stands in the place of a code point for a character that has several. */
const SEVERAL = 0x200000;

/** Filled as code points turn up. Pages that are never written take no memory. */
const classes = new Uint8Array(0x110000);

/**
 * Tells xterm how wide each character is, and which code points make one character. The data is that of Node's own
 * Unicode version. xterm's addons stop at Unicode 11, or give newer emoji one cell.
 */
export class CurrentUnicode implements IUnicodeVersionProvider {
  readonly version = 'current';
  /** The character that is being written, once it has several code points. */
  #several = '';
  #segmenter: Intl.Segmenter | undefined;

  wcwidth(code: number): 0 | 1 | 2 {
    return (classOf(code) & WIDTH) as 0 | 1 | 2;
  }

  /** `preceding` is our last answer, or zero after a control sequence. */
  charProperties(code: number, preceding: number): number {
    if (code < 0x300) return pack(code, 1, false);
    const kind = classOf(code);
    const [before, widthBefore] = [preceding >> 3, (preceding >> 1) & WIDTH];
    const width = kind & WIDTH;
    if (widthBefore === 0 || !(kind & MAY_JOIN || before === SEVERAL)) return pack(code, width, false);
    const start = before === SEVERAL ? this.#several : String.fromCodePoint(before);
    if (start.length > LONGEST_CHARACTER) return width === 0 ? preceding | 1 : pack(code, width, false);
    const char = String.fromCodePoint(code);
    if (width > 0 && !this.#isOneCharacter(start + char)) return pack(code, width, false);
    this.#several = start + char;
    return pack(SEVERAL, SPACING.test(char) || EMOJI_SEQUENCE.test(this.#several) ? 2 : widthBefore, true);
  }

  #isOneCharacter(text: string): boolean {
    this.#segmenter ??= new Intl.Segmenter();
    return this.#segmenter.segment(text).containing(0)?.segment === text;
  }
}

/** As xterm reads it: our own state, the whole character's width so far, and whether it joins the cell before. */
function pack(state: number, width: number, joins: boolean): number {
  return (state << 3) | (width << 1) | Number(joins);
}

function classOf(code: number): number {
  if (!classes[code]) {
    const char = String.fromCodePoint(code);
    const width = code >= 0x300 && INVISIBLE.test(char) ? 0 : eastAsianWidth(code);
    classes[code] = KNOWN | width | (width === 0 || CONTINUING.test(char) ? MAY_JOIN : 0);
  }
  return classes[code] ?? 0;
}
