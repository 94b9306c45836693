import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UserError } from '../../../support/errors.ts';

/** A file's text, with the name that errors give it. */
export interface Source {
  name: string;
  text: string;
}

const FAULTS: Record<string, string> = {
  InvalidSymbol: 'this is not JSON; names and text go in double quotes',
  InvalidNumberFormat: 'this is not a number',
  PropertyNameExpected: 'a name in double quotes is missing, or the comma before this is one too many',
  ValueExpected: 'a value is missing, or the comma before this is one too many',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a } is missing',
  CloseBracketExpected: 'a ] is missing',
  EndOfFileExpected: 'there is more text after the end of the list',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash in text is written \\\\',
  InvalidCharacter: 'a tab or line break in text is written \\t or \\n',
};

/** The syntax tree, whose offsets are those of the text. */
export function parseJson(source: Source): Node {
  if (source.text.trim() === '') throw faultAt(source, 0, 'the file is empty');
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(source.text.replace(/^\ufeff/, ' '), errors, { disallowComments: true });
  } catch (error) {
    throw error instanceof RangeError ? faultAt(source, 0, 'it is nested too deeply') : error;
  }
  const [first] = errors;
  if (root && !first) return root;
  throw faultAt(source, first?.offset ?? 0, (first && FAULTS[printParseErrorCode(first.error)]) ?? 'this is not JSON');
}

export function faultAt({ name, text }: Source, offset: number, fault: string): UserError {
  const line = text.slice(0, offset).split(/\r\n|\r|\n/).length;
  return new UserError(`${name}, line ${line}: ${fault}${/[.?]$/.test(fault) ? '' : '.'}`);
}

/** An object's values by key. Of two with one key the last counts, as in `JSON.parse`. */
export function membersOf(object: Node): Map<string, Node> {
  const pairs = object.type === 'object' ? (object.children ?? []) : [];
  return new Map(pairs.flatMap(({ children: [key, value] = [] }) => (key && value ? [[key.value, value]] : [])));
}
