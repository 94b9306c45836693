import { listed } from '../../git/files.ts';
import type { JournalLine } from '../../journal/event.ts';
import { oneLine, truncate } from '../../support/text.ts';
import type { CheckResult } from '../../team/live-team.ts';
import { isPerson } from '../../tickets/address.ts';

const LONGEST_QUOTE = 200;
const STEP_ENDINGS = { pass: 'passed', fail: 'failed', rejected: null, cancelled: null };

/** An event as a sentence about `subject`, such as "it" or "the build step". Null for the server's own bookkeeping. */
export function sentenceOf(line: JournalLine, subject: string): string | null {
  const text = tell(line, subject);
  return text && `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?…]$/.test(text) ? '' : '.'}`;
}

function tell(line: JournalLine, subject: string): string | null {
  switch (line.type) {
    case 'stock':
      return `${subject} was held, as it was here before the first start`;
    case 'delivered':
      if (line.receipt === 'read') return `you read ${subject}`;
      if (line.receipt === 'mid-turn') return `${line.role} received ${subject} in mid-turn`;
      return `${line.role} received ${subject}${line.receipt === 'verified' ? '' : ', though its screen did not confirm that'}`;
    case 'released':
      return `you released ${subject}`;
    case 'closed':
      return `${subject} was marked as finished in its own file`;
    case 'reopened':
      return `${subject} was opened again by an edit`;
    case 'notice':
      return `you were told: ${line.text}`;
    case 'nudged':
      return `${line.role} was reminded of ${subject}`;
    case 'unanswered':
      return `${line.role} did not answer ${subject}, in spite of reminders`;
    case 'cancelled':
      return `${who(line.by)} cancelled ${subject}`;
    case 'uncancelled':
      return `${subject} was taken up again`;
    case 'approved':
      return `you approved ${subject}`;
    case 'rejected':
      return `you rejected ${subject}: ${quote(line.reason)}`;
    case 'checked':
      if (line.passed) return `${subject} passed its checks`;
      return `${subject} ${checks(line.results)}, and ${line.final ? 'no try is left' : 'went back'}`;
    case 'recheck':
      return `${subject} had to be checked again, as ${line.cause}`;
    case 'freshened':
      return `${line.role} began a new conversation for ${subject}`;
    case 'branched':
      return `${line.role} began ${subject} at ${short(line.start)}, on a branch of its own`;
    case 'conflicted':
      return `${subject} met conflicts in ${listed(line.files)}`;
    case 'committed':
      return line.from === line.to ? null : `the work was committed as ${short(line.to)}`;
    case 'concluded':
      return STEP_ENDINGS[line.outcome] && `the ${line.step} step ${STEP_ENDINGS[line.outcome]}`;
    case 'finished':
      return line.text;
    case 'revised':
      return `${who(line.by)} sent it back: ${quote(line.text.trim().split('\n\n')[0] ?? '')}`;
    case 'change-opened':
      return `it got the branch ${line.branch}, for ${line.base}`;
    case 'change-checked':
      return line.results.length > 0 ? `its head ${short(line.head)} ${checks(line.results)}` : null;
    case 'change-merged':
      return `it was merged as ${short(line.commit)}`;
    case 'change-published': {
      const { state, url, head, remote, branch } = line.publication;
      if (state === 'merged' || state === 'closed') return `its pull request was ${state}`;
      return state === 'open' ? `${url} has ${short(head)}` : `${short(head)} was pushed as ${remote}/${branch}`;
    }
    case 'change-restacked':
      return `it was moved onto ${line.after ?? 'its base'}`;
    case 'change-conflicted':
      return `it could not be moved, as it conflicts in ${listed(line.files)}`;
    case 'change-updating':
      return `its builder was given ${short(line.target)} to bring it up to date with`;
    case 'item-judged':
      return `its item of the backlog ${line.outcome === 'parked' ? 'was parked' : line.outcome}`;
    default:
      return null;
  }
}

function checks(results: CheckResult[]): string {
  const failed = results.filter(({ passed }) => !passed);
  const names = (failed.length > 0 ? failed : results).map(({ name }) => `\`${oneLine(name)}\``);
  return `${failed.length > 0 ? 'failed' : 'passed'} ${names.join(' and ')}`;
}

function who(address: string): string {
  return isPerson(address) ? 'you' : address;
}

function short(commit: string): string {
  return commit.slice(0, 7);
}

function quote(text: string): string {
  return truncate(oneLine(text), LONGEST_QUOTE);
}
