import type { ApprovalDetail } from '../../features/approvals/index.ts';
import type { TicketDiff } from '../../features/changes/index.ts';
import { messageOf } from '../../support/errors.ts';
import { oneLine, plural } from '../../support/text.ts';
import { type Field, form } from '../dialogs/form.tsx';
import { openWhenReady } from '../dialogs/opening.tsx';
import { pager } from '../dialogs/pager.tsx';
import { renderDiff } from '../diff.ts';
import { renderMarkdown } from '../markdown.ts';
import { style, wrap } from '../styled-text.ts';
import { attempt, openDialog, type Ui } from '../ui.ts';

const USUAL_STEP = 'the usual step';

/** One screen with all that an approval is for. It approves by id, so an edit made meanwhile is not approved. */
export function reviewApproval(ui: Ui, reference: string): void {
  openWhenReady(ui, 'Opening the approval…', async () => {
    const detail = await ui.command<ApprovalDetail>('approval', { id: reference });
    // Outside a repository there is no diff, and the reason stands in its place.
    const change = await ui.command<TicketDiff>('diff', { ticket: detail.ticket, thread: true }).catch(messageOf);
    const actions = [
      { key: 'y', label: 'approve', run: () => decide(ui, 'approve', detail, {}) },
      { key: 'n', label: 'reject', run: () => askWhy(ui, detail) },
    ];
    return pager({ title: `Approve ${detail.summary}?`, render: (width) => render(detail, change, width), actions });
  });
}

function askWhy(ui: Ui, detail: ApprovalDetail, error?: string): void {
  const back: Field = { name: 'to', label: 'Back to', value: USUAL_STEP, choices: [USUAL_STEP, ...detail.steps] };
  const fields = [
    { name: 'reason', label: 'Reason', value: '', multiline: true },
    ...(detail.steps.length > 1 ? [back] : []),
  ];
  const submit = ([reason, to]: Field[]): void => {
    if (reason?.value.trim())
      decide(ui, 'reject', detail, { reason: reason.value, to: to?.value === USUAL_STEP ? undefined : to?.value });
    else askWhy(ui, detail, 'Give a reason, so that the work can be put right.');
  };
  openDialog(ui, form({ title: `Reject ${detail.summary}`, fields, submit, error }));
}

function decide(ui: Ui, command: 'approve' | 'reject', { id, summary }: ApprovalDetail, input: object): void {
  attempt(ui, async () => {
    await ui.command(command, { id, ...input });
    return `${command === 'approve' ? 'Approved' : 'Rejected'} ${summary}.`;
  });
}

function render({ request, replies }: ApprovalDetail, change: TicketDiff | string, width: number): string[] {
  const rule = ['', style.dim('─'.repeat(width))];
  const checks = replies.flatMap(({ from, checks: results }) =>
    results.flatMap(({ name, passed }) =>
      wrap(`${passed ? style.green('✓') : style.red('✗')} ${oneLine(`${from}: ${name}`)}`, width),
    ),
  );
  const count = typeof change === 'string' ? 0 : change.files.length;
  return [
    ...(count > 0 ? [...wrap(`${plural(count, 'file')} changed. The diff is at the end (G).`, width), ''] : []),
    ...(checks.length > 0 ? [style.bold('Checks'), ...checks, ...rule] : []),
    ...renderMarkdown(request.body, width),
    ...replies.flatMap(({ file, body }) => [
      ...rule,
      ...wrap(style.dim(oneLine(file)), width),
      '',
      ...renderMarkdown(body, width),
    ]),
    ...rule,
    style.bold('Changes in this thread'),
    ...(typeof change === 'string' ? wrap(style.dim(oneLine(change)), width) : renderDiff(change, width)),
  ];
}
