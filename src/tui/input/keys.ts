import { type Modes, PASTE_END, PASTE_START } from '../../terminal/cells.ts';
import { latinKey } from './layouts.ts';
import type { Token } from './tokenizer.ts';

export interface Key {
  /** As tmux writes it: `a`, `C-b`, `M-Enter`, `C-Up`, `Space`. A paste is `Paste`. A letter such as `я` is named by its Latin key. */
  name: string;
  /** What it would type, if anything. */
  text: string;
}

const SIMPLE: Record<string, string> = {
  '\r': 'Enter',
  '\t': 'Tab',
  '\x1b': 'Escape',
  '\x7f': 'Backspace',
  '\b': 'Backspace',
  '\0': 'C-Space',
  ' ': 'Space',
};
const BY_LETTER: Record<string, string> = {
  A: 'Up',
  B: 'Down',
  C: 'Right',
  D: 'Left',
  H: 'Home',
  F: 'End',
  Z: 'S-Tab',
  P: 'F1',
  Q: 'F2',
  R: 'F3',
  S: 'F4',
};
const BY_NUMBER: Record<string, string> = {
  1: 'Home',
  3: 'Delete',
  4: 'End',
  5: 'PageUp',
  6: 'PageDown',
  7: 'Home',
  8: 'End',
  ...Object.fromEntries([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, index) => [code, `F${index + 1}`])),
};
const SEQUENCE = /^\x1b[[O](\d*)(?:;(\d+))?([A-Z~])$/;
/** A key by its code, as the kitty protocol writes it and as xterm's modifyOtherKeys does. */
const KITTY_KEY = /^\x1b\[(?<code>\d{1,6})(?::\d*(?::(?<base>\d{1,6}))?)?(?:;(?<modifiers>\d+)(?::\d)?)?u$/;
const OTHER_KEY = /^\x1b\[27;(?<modifiers>\d+);(?<code>\d{1,6})~$/;
const KEYPAD_ENTER = '\ue046';
const [SHIFT, ALT, CONTROL] = [1, 2, 4];

export function decodeKey({ kind, bytes }: Token): Key {
  // Most keys are letters, and this is on their way to the screen.
  if (bytes.length === 1 && bytes > ' ' && bytes <= '~') return { name: bytes, text: bytes };
  const text = Buffer.from(kind === 'paste' ? pasted(bytes) : bytes, 'latin1').toString();
  if (kind === 'paste') return { name: 'Paste', text: text.replace(/\r\n?/g, '\n') };
  const coded = codedKey(text);
  if (coded) return namedKey(coded);
  return { name: nameOf(text), text: /^[^\x00-\x1f\x7f]/.test(text) ? text : '' };
}

/** A paste without its brackets. */
function pasted(bytes: string): string {
  return bytes.slice(PASTE_START.length, -PASTE_END.length);
}

/** A key or a paste as a program with these modes expects it. */
export function bytesFor({ kind, bytes }: Token, { bracketedPaste, kittyKeys, otherKeys }: Modes): string {
  if (kind === 'paste') return bracketedPaste ? bytes : pasted(bytes);
  const key = bytes.length > 4 ? codedKey(bytes) : null;
  if (!key) return bytes;
  // No program knows Ctrl with a Russian letter, and none has asked for the base layout's key beside it.
  const code = (key.bits & (ALT | CONTROL) ? key.latin : key.char).codePointAt(0);
  // The program may have asked for kitty's keys in a terminal, such as tmux, that has only xterm's.
  if (OTHER_KEY.test(bytes) && (otherKeys || !kittyKeys)) return `\x1b[27;${key.bits + 1};${code}~`;
  return bytes.endsWith('~') || bytes.includes(';') ? `\x1b[${code};${key.bits + 1}u` : `\x1b[${code}u`;
}

interface CodedKey {
  char: string;
  latin: string;
  /** The modifiers that are held. */
  bits: number;
}

function codedKey(text: string): CodedKey | null {
  const { code, base, modifiers = '1' } = (KITTY_KEY.exec(text) ?? OTHER_KEY.exec(text))?.groups ?? {};
  if (!code) return null;
  const char = String.fromCodePoint(Number(code));
  const reported = base ? String.fromCodePoint(Number(base)) : undefined;
  return { char, latin: latinKey(char, reported), bits: Number(modifiers) - 1 };
}

function namedKey({ char, latin, bits }: CodedKey): Key {
  const special = SIMPLE[char === KEYPAD_ENTER ? '\r' : char];
  const shifted = (letter: string): string => (bits & SHIFT ? letter.toUpperCase() : letter);
  const name = special ? held(bits) + special : held(bits & ~SHIFT) + shifted(latin);
  return { name, text: bits & (ALT | CONTROL) || !/^[^\p{Cc}\p{Co}]/u.test(char) ? '' : shifted(char) };
}

function held(bits: number): string {
  return `${bits & CONTROL ? 'C-' : ''}${bits & ALT ? 'M-' : ''}${bits & SHIFT ? 'S-' : ''}`;
}

function nameOf(text: string): string {
  const [, number = '', modifiers = '1', final] = SEQUENCE.exec(text) ?? [];
  if (final) return held(Number(modifiers) - 1) + ((final === '~' ? BY_NUMBER[number] : BY_LETTER[final]) ?? 'Unknown');
  if (text.length > 1 && text.startsWith('\x1b')) return `M-${nameOf(text.slice(1))}`;
  const code = text.charCodeAt(0);
  return SIMPLE[text] ?? (code < 0x20 ? `C-${String.fromCharCode(code + 0x40).toLowerCase()}` : latinKey(text));
}
