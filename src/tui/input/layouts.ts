/** The keys of a US keyboard, and what the Russian, Ukrainian, Greek and Hebrew layouts put on them. */
const LAYOUTS: [keys: string, letters: string][] = [
  ["`qwertyuiop[]asdfghjkl;'zxcvbnm,.", 'ёйцукенгшщзхъфывапролджэячсмитьбю'],
  ['~QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>', 'ЁЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ'],
  ['s]\'S}"', 'іїєІЇЄ'],
  ['wertyuiopasdfghjklzxcvbnm', 'ςερτυθιοπασδφγηξκλζχψωβνμ'],
  ['ERTYUIOPASDFGHJKLZXCVBNM', 'ΕΡΤΥΘΙΟΠΑΣΔΦΓΗΞΚΛΖΧΨΩΒΝΜ'],
  ['ertyuiopasdfghjkl;zxcvbnm,.', 'קראטוןםפשדגכעיחלךףזסבהנמצתץ'],
];
const KEY_OF = new Map(LAYOUTS.flatMap(([keys, letters]) => [...letters].map((it, index) => [it, keys.charAt(index)])));
/** The end of the Latin alphabets. */
const LAST_LATIN = '\u024f';

/**
 * The Latin letter on the key that types `char`. `reported` is the terminal's word for it, which it gives only with
 * Ctrl or Alt. A Latin layout such as Dvorak means what it types, wherever the key is.
 */
export function latinKey(char: string, reported?: string): string {
  return char <= LAST_LATIN ? char : (reported ?? KEY_OF.get(char) ?? char);
}
