import { basename } from 'node:path';
import hljs from 'highlight.js/lib/core';
import type { Source, Syntax } from '../../api/review.ts';
import { withinTime } from '../../support/time-limit.ts';
import { LANGUAGES } from './languages.ts';

/** Past these a file has no colour. Some grammars take the square of a line's length. */
const LIMITS = { characters: 500_000, milliseconds: 1000 };

/** highlight.js's classes, by what we make of them. Text in any other keeps the colour around it. */
const CLASSES: Record<Syntax, string[]> = {
  keyword: ['keyword', 'name', 'selector-tag', 'bullet'],
  string: ['string', 'regexp', 'code'],
  comment: ['comment', 'quote'],
  number: ['number', 'literal', 'symbol'],
  name: ['title', 'section', 'attr', 'attribute', 'selector-class', 'selector-id'],
  type: ['type', 'built_in'],
  meta: ['meta', 'subst', 'template-variable', 'link'],
};
const SYNTAX = new Map(Object.entries(CLASSES).flatMap(([syntax, names]) => names.map((it) => [it, syntax as Syntax])));
/** The pieces of the HTML that highlight.js writes. */
const PIECES = /<span class="(?:hljs-)?([\w-]+)[^>]*>|<\/span>|&[#\w]+;|\n|[^<&\n]+/g;

export function highlight(text: string, path: string): Source['syntax'] {
  const ending = basename(path).toLowerCase().split('.').at(-1) ?? '';
  const [language, [grammar] = []] =
    Object.entries(LANGUAGES).find(([, [, it]]) => it.split(' ').includes(ending)) ?? [];
  if (!language || !grammar || text.length > LIMITS.characters) return [];
  if (!hljs.listLanguages().includes(language)) hljs.registerLanguage(language, grammar);
  const html = withinTime(LIMITS.milliseconds, () => hljs.highlight(text, { language }).value);
  return html === null ? [] : rangesIn(html);
}

function rangesIn(html: string): Source['syntax'] {
  let line: Source['syntax'][number] = [];
  const lines = [line];
  const open: (Syntax | undefined)[] = [];
  let at = 0;
  for (const [piece, name] of html.matchAll(PIECES)) {
    const syntax = open.at(-1);
    if (name) open.push(SYNTAX.get(name) ?? syntax);
    else if (piece === '</span>') open.pop();
    else if (piece === '\n') {
      [line, at] = [[], 0];
      lines.push(line);
    } else {
      const end = at + (piece.startsWith('&') ? 1 : piece.length);
      const last = line.at(-1);
      if (last?.[1] === at && last[2] === syntax) last[1] = end;
      else if (syntax) line.push([at, end, syntax]);
      at = end;
    }
  }
  return lines;
}
