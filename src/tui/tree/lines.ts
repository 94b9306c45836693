import stringWidth from 'string-width';
import type { Status } from '../../api/status.ts';
import { inert, oneLine } from '../../support/text.ts';
import type { Mark } from '../inbox/marks.ts';
import { style, wrap } from '../styled-text.ts';
import { type Description, describeChange, describeTicket } from './describe.ts';
import { pipelineText } from './pipeline.ts';
import type { TreeRow } from './rows.ts';

/** One line of the tree on screen, as plain data. */
export interface TreeLine {
  key: string;
  /** The key of the row that it belongs to. */
  row: string;
  lead: string;
  mark?: Mark;
  text: string;
  tone: 'plain' | 'dim' | 'note' | 'needs-you';
  /** Set against the right edge. */
  aside?: string;
  selected?: boolean;
}

/** What a row's lines depend on, beside the row. */
export interface LineContext {
  width: number;
  now: number;
  selected: TreeRow | undefined;
  status: Pick<Status, 'runs' | 'usage' | 'changes'>;
}

const FOLDS = { open: '▾', folded: '▸' };
const MOST_NOTE_LINES = 4;
const LONGEST_NOTE = 400;
/** A longer title is cut for the sake of the shortest aside. */
const ENOUGH_TITLE = 30;
/** The mark with its space, and the margin. */
const AROUND_TITLE = 3;

/** A row's own line, and below it a run's pipeline and what it asks or waits for. */
export function linesOf(row: TreeRow, context: LineContext): TreeLine[] {
  const { key, branch, fold } = row;
  const lead = branch ? ` ${branch.slice(0, -1)}${fold === 'folded' ? FOLDS.folded : ' '}` : fold ? FOLDS[fold] : ' ';
  const description = describe(row, context);
  const { mark, tone, essential, note = row.note } = description;
  const { text, aside } = fit(description, context.width - lead.length - AROUND_TITLE);
  const stem = ` ${row.stem}${fold === 'open' ? '│' : ' '} `;
  const room = context.width - stem.length - 1;
  const stepsAreNoNews = tone === 'dim' || row.need?.kind === 'ready' || row.need?.kind === 'question';
  const run = context.status.runs.find((pipeline) => pipeline.ticket === key);
  const hasSteps = run && (run.steps.length > 1 || run.round > 1) && (!stepsAreNoNews || fold === 'open');
  const facts = [
    ...(essential && !aside ? wrap(style.dim(inert(essential)), room) : []),
    ...(hasSteps ? pipelineText(run, room) : []),
  ];
  const notes = note ? wrap(oneLine(note.slice(0, LONGEST_NOTE)), room).slice(0, MOST_NOTE_LINES) : [];
  const below = [...facts, ...notes].map(
    (line, index): TreeLine => ({
      key: `${key} ${index}`,
      row: key,
      lead: stem,
      text: line,
      tone: index < facts.length ? 'plain' : 'note',
    }),
  );
  return [{ key, row: key, lead, selected: row === context.selected, mark, text, tone, aside }, ...below];
}

function describe({ key, ticket, label, need, change: changeId }: TreeRow, context: LineContext): Description {
  const change = key === changeId && context.status.changes.findLast(({ id }) => id === key);
  if (change) return describeChange(change, need, context);
  if (ticket) return describeTicket(ticket, need, context);
  return { mark: { glyph: '!', colour: 'red' }, title: label ?? key, tone: 'plain', asides: [] };
}

/** The title gets the room first. The aside shrinks and goes, and then the number. */
function fit({ number = '', title, asides }: Description, room: number): { text: string; aside?: string } {
  const text = oneLine(number + title);
  const needed = stringWidth(text);
  const fitsBeside = (width: number) => (aside: string) => width + 1 + aside.length <= room;
  const aside = asides.find(fitsBeside(needed)) ?? asides.slice(-1).find(fitsBeside(ENOUGH_TITLE));
  return { text: needed > room && room < ENOUGH_TITLE ? oneLine(title) : text, aside: aside && inert(aside) };
}
