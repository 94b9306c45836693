import { html, raw } from 'hono/html';
import { micromark } from 'micromark';
import { cjkFriendlyExtension } from 'micromark-extension-cjk-friendly';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { inert } from '../support/text.ts';
import { withinTime } from '../support/time-limit.ts';
import { type Html, href } from './views/parts.ts';

/** Past these a text is shown as it was written. Parsing takes the square of the number of marks in a paragraph. */
const LIMITS = { characters: 20_000, marks: 1000, milliseconds: 1500 };
const MOST_KEPT = 500;
/** A ticket's path, name or dated number; `#123`; or a number such as `007`, which is hardly ever an amount. */
const MENTION =
  /(?<![\w./-])(?:(?:[\w./-]{0,200}\/)?(?:[a-z]{4,6}-)?\d{8}-[\w-]*\w(?:\.md)?|#\d{3,}|0\d{2,}|(?<=(?:ticket|task|change) )\d{3,})(?![\w-]|[.:,]\d)/gi;

/** Gives the id of the ticket that some words name, if there is one. */
export type FindTicket = (mention: string) => string | undefined;

/** Every update draws the same texts again. */
const kept = new Map<string, string | null>();

/** A ticket's text. HTML in it stays text, an image becomes a link, and links lead only to tickets, the web and mail. */
export function markdown(source: string, find: FindTicket): Html {
  const text = inert(source);
  const markup = text.length > LIMITS.characters ? null : markupOf(text);
  if (markup === null) return html`<div class="prose"><pre>${text}</pre></div>`;
  return html`<div class="prose">${raw(withLinks(markup, find))}</div>`;
}

function markupOf(text: string): string | null {
  let markup = kept.get(text);
  if (markup === undefined) {
    const isDense = text.split('\n\n').some((paragraph) => paragraph.replace(/[^*_~[\]]/g, '').length > LIMITS.marks);
    const extensions = [gfm(), cjkFriendlyExtension(), { disable: { null: ['labelStartImage'] } }];
    const render = (): string => micromark(text, { extensions, htmlExtensions: [gfmHtml()] });
    markup = isDense ? null : withinTime(LIMITS.milliseconds, render);
    if (kept.size >= MOST_KEPT) kept.clear();
    kept.set(text, markup);
  }
  return markup;
}

/** In what micromark writes, `<` and `>` stand only around its own tags. */
function withLinks(markup: string, find: FindTicket): string {
  const linkTo = (mention: string): string | undefined => {
    const ticket = find(mention.replace(/^#/, ''));
    return ticket && `<a href="${href({ ticket })}"`;
  };
  let inLink = false;
  return markup.replace(/<[^>]*>|[^<]+/g, (piece) => {
    if (piece.startsWith('<a ') || piece === '</a>') inLink = piece !== '</a>';
    if (piece.startsWith('<')) {
      return piece.replace(/^<a href="([^"]*)"/, (_, target: string) => {
        if (/^(?:https?:\/\/|mailto:)/i.test(target)) return `<a target="_blank" rel="noreferrer" href="${target}"`;
        return (target.endsWith('.md') && linkTo(target)) || '<a';
      });
    }
    if (inLink) return piece;
    return piece.replace(MENTION, (mention) => {
      const link = linkTo(mention);
      return link ? `${link}>${mention}</a>` : mention;
    });
  });
}
