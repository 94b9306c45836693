import { html } from 'hono/html';
import { anchorOf, type Comment, labelOf, placeOf, type Review, type ReviewFile } from '../../api/review.ts';
import { changedWords, type DiffLine, parseHunks } from '../../git/hunks.ts';
import { inert, oneLine } from '../../support/text.ts';
import { button, field, type Html, type Place, toggle } from './parts.ts';

/** Files past this many lines are shown one at a time, and each is cut at this many. */
const MOST_LINES = 5000;
const LONGEST_LINE = 2000;
const LOOKS = { '+': 'added', '-': 'removed', ' ': '' };

type Comments = Pick<Review, 'ticket' | 'draft'>;

/** With no `review`, it takes no comments. */
export function diffView(files: ReviewFile[], place: Place, review?: Comments): Html {
  const unplaced = new Set(review?.draft.comments);
  let room = MOST_LINES;
  const views = files.map((file) => {
    const { path, oldPath, added, removed, hunks } = file;
    const size = hunks.split('\n').length;
    const folded = file.folded ?? (size > room && room < MOST_LINES ? 'the diff is long' : null);
    const isShown = !folded || place.file === path;
    if (!folded) room -= size;
    return html`<details class="file" open data-key="${path}">
      <summary>${oneLine(oldPath === path ? path : `${oldPath} → ${path}`)} <span class="added">+${added}</span> <span class="removed">−${removed}</span></summary>
      ${file.status === 'modified' && file.mode !== file.oldMode && html`<p class="remark quiet">Its mode goes from ${file.oldMode} to ${file.mode}.</p>`}
      ${isShown ? linesView(file, place, unplaced, review) : html`<p class="remark line quiet">${folded} ${hunks && toggle('Show it', { file: path })}</p>`}
    </details>`;
  });
  return html`${files.length === 0 && html`<p class="quiet">There is no diff to show.</p>`}
    ${files.length > 0 && review && html`<p class="quiet">Tap a line's number to comment on it.</p>`}
    ${views}${review && [...unplaced].map((comment) => commentView(comment, review))}`;
}

/** How the names of the drafts of a review's comments begin. */
export function commentDrafts(ticket: string): string {
  return `comment ${ticket} `;
}

/** Takes the comments that it shows out of `unplaced`. */
function linesView({ path, hunks: text }: ReviewFile, place: Place, unplaced: Set<Comment>, review?: Comments): Html {
  const hunks = parseHunks(text);
  const all = hunks.flatMap(({ lines }) => lines);
  const shown = all.slice(0, MOST_LINES);
  const headings = new Map(hunks.map(({ lines, heading }) => [lines[0], heading]));
  const comments = [...unplaced].filter((it) => it.path === path).map((it) => [anchorOf(it, shown), it] as const);
  const rows = shown.map((line) => {
    const number = line.sign === '-' ? line.old : line.new;
    const name = `${line.sign === '-' ? '-' : ''}${number}:${path}`;
    const own = comments.flatMap(([anchor, comment]) => (anchor === line ? comment : []));
    for (const comment of own) unplaced.delete(comment);
    const isOpen = place.line === name;
    const written = own[0] ?? { id: `web ${name}`, path, ...placeOf([line]), text: '' };
    return html`${headings.has(line) && html`<div class="hunk">⋯ ${oneLine(headings.get(line) ?? '')}</div>`}<div class="code ${LOOKS[line.sign]}"><a data-set="${JSON.stringify({ line: isOpen ? '' : name })}">${number}</a><span>${line.sign}${codeOf(line)}</span></div>${
      review && [
        isOpen && commentForm(written, review),
        ...own.slice(Number(isOpen)).map((it) => commentView(it, review)),
      ]
    }`;
  });
  return html`${rows}${all.length > shown.length && html`<p class="remark quiet">Only ${MOST_LINES} lines are shown. agentteam diff has all.</p>`}`;
}

function codeOf(line: DiffLine): Html {
  const text = line.text.replace(/\r$/, '');
  if (text.length > LONGEST_LINE) return html`${inert(text.slice(0, LONGEST_LINE))}…`;
  const cuts = [0, ...changedWords(line).flat(), text.length];
  return html`${cuts.slice(1).map((end, index) => {
    const part = inert(text.slice(cuts[index], end));
    return index % 2 === 1 ? html`<mark>${part}</mark>` : part;
  })}`;
}

function commentView({ text, ...place }: Comment, { ticket }: Comments): Html {
  const label = oneLine(labelOf({ ...place, text }));
  return html`<div class="comment" data-key="${place.id}"><div class="line"><span class="grow quiet">${label}</span>
    ${button('Delete', 'comment', { ticket, place }, { look: 'small', confirm: `Delete your comment on ${label}?` })}</div><p class="typed">${inert(text)}</p></div>`;
}

function commentForm(comment: Comment, { ticket }: Comments): Html {
  const { text, ...place } = comment;
  const label = oneLine(labelOf(comment));
  return html`<form class="comment" data-key="form ${place.id}" data-then="${JSON.stringify({ line: '' })}">
    ${field('text', `Comment on ${label}`, commentDrafts(ticket) + place.id, `On ${label}`, text)}
    <div class="line"><span class="actions">${button('Save', 'comment', { ticket, place }, { look: 'small' })}</span></div>
  </form>`;
}
