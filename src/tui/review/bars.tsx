// The line above a review, and the lines below it.
import stringWidth from 'string-width';
import { labelOf } from '../../api/review.ts';
import { inert, oneLine, plural } from '../../support/text.ts';
import type { Row } from '../../terminal/cells.ts';
import { TextField } from '../dialogs/text-field.tsx';
import type { Size } from '../layout.ts';
import { draw, rowOf } from '../screen/region.ts';
import { spread, style, wrap } from '../styled-text.ts';
import { counts } from './item-rows.ts';
import { hintsFor } from './keys.ts';
import type { Prompt, Session } from './session.ts';

const STATE_STYLES: Record<string, (text: string) => string> = { ready: style.green, failed: style.red };

export function titleRow(session: Session, width: number): Row {
  const { review, files, change, request } = session;
  const { approval, seq, title } = review;
  const name = approval
    ? `Approve ${approval.summary}?`
    : request.merging
      ? `Merge ${seq} ${title}?`
      : `${seq} ${title}`;
  const total = (side: 'added' | 'removed'): number => review.files.reduce((sum, file) => sum + file[side], 0);
  const seen = files.filter((file) => session.isSeen(file)).length;
  const facts = [
    change && !approval && (STATE_STYLES[change.state] ?? style.yellow)(change.state),
    files.length > 0 && (seen > 0 ? `${seen}/${files.length} seen` : plural(files.length, 'file')),
    counts({ added: total('added'), removed: total('removed') }),
  ];
  return rowOf(spread(style.bold.cyan(` ${oneLine(name)}`), `${facts.filter(Boolean).join('  ')} `, width));
}

export function bottomRows(session: Session, { cols, rows }: Size): Row[] {
  const { prompt } = session;
  const tallest = Math.max(1, Math.floor(rows / 3));
  const line = (text: string): Row => rowOf(spread(` ${text}`, '', cols));
  const said = whatToSay(session);
  const message = said
    ? wrap(said, cols - 2)
        .slice(0, tallest)
        .map(line)
    : [];
  if (!prompt || prompt.kind === 'help')
    return [...message, line(style.dim(prompt ? 'Any key goes back' : hintsFor(session, cols - 2)))];
  const rule = (text: string): Row => {
    const label = `── ${oneLine(text)} `;
    return rowOf(style.cyan(label + '─'.repeat(Math.max(0, cols - stringWidth(label)))));
  };
  if (prompt.kind === 'confirm')
    return [...wrap(style.bold.yellow(oneLine(prompt.question)), cols - 2).map(line), line(prompt.hint)];
  const field = draw(<TextField edit={prompt.edit} active width={cols - 2} maxHeight={tallest} />, cols - 2);
  const [heading, hint] = wordsFor(session, prompt);
  return [...message, rule(heading), ...field.map((row): Row => [[' ', ''], ...row]), line(style.dim(hint))];
}

function wordsFor({ review, written }: Session, prompt: Extract<Prompt, { edit: unknown }>): [string, string] {
  if (prompt.kind === 'search') return ['Search', 'Enter find · Esc cancel'];
  if (prompt.kind === 'comment')
    return [labelOf(prompt.item.comment), 'Enter keep · C-j new line · it is sent later, by R'];
  const others = written.filter(({ id }) => id !== prompt.item.comment.id).length;
  const steps = review.approval?.steps ?? [];
  const verb = review.approval
    ? `Reject ${review.seq}`
    : review.isChange
      ? `Send ${review.seq} back`
      : `New task for ${review.role}`;
  const choice = steps.length > 1 ? ` · Tab back to ‹ ${steps[prompt.step] ?? 'the usual step'} ›` : '';
  return [
    others > 0 ? `${verb} with ${plural(others, 'comment')}. Anything more?` : `${verb}. What must be altered?`,
    `Enter send · Esc not now · C-j new line${choice}`,
  ];
}

/** The most pressing thing first. */
function whatToSay({ ui, notice, busy, saver, change, review }: Session): string | null {
  const { message, serverTrouble, snapshot } = ui.store.getState();
  const said = notice ?? (message && { text: message.text, failed: message.tone === 'error' });
  if (said) return (said.failed ? style.red : String)(inert(said.text.slice(0, 4000)));
  if (saver.trouble) return style.red(oneLine(`Your last comments are not saved yet. ${saver.trouble}`));
  if (busy ?? serverTrouble) return style.yellow(oneLine(busy ?? serverTrouble ?? ''));
  const isGone = review.approval && !snapshot.status.approvals.some(({ id }) => id === review.approval?.id);
  if (isGone || (review.head && change?.head && change.head !== review.head))
    return style.yellow('This has changed since you opened it. r reads it again.');
  if (review.showing === 'since') return style.cyan('Showing what changed since your last review. a shows all of it.');
  return null;
}
