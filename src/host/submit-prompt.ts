import { isRefused, type Reading, type RoleState } from '../agents/profile.ts';
import type { Outcome, Submit } from '../api/host.ts';
import { pause, until } from '../support/polling.ts';
import { copiesIn, erasure, holdsExactly, mentions } from './input-box.ts';
import type { RolePane } from './role-pane.ts';
import { UnsentPrompt } from './unsent-prompt.ts';

/** Some agents take an Enter that follows a paste more closely than this for part of the paste. */
const STEADY_MS = 100;
/** How long we wait for our text to show, and between Enters. */
const PATIENCE_MS = 1000;
const MAX_ENTERS = 5;
/** An agent may report that it is working this long before it has drawn its box without our text. */
const REDRAW_MS = 3000;
/** An agent that is interrupted early in a turn comes to rest first, and then puts that turn's prompt back in its box. */
const AFTER_INTERRUPT_MS = 700;

interface Submission extends Pick<Submit, 'prompt' | 'despite'> {
  /** Whether the role has written an answer since. */
  answered(): boolean;
  /** False once it has been called off, as by a pause. */
  wanted(): boolean;
}

interface Attempt extends Submission {
  role: RolePane;
  look(): Reading;
  atRest(state: RoleState): boolean;
}

/**
 * Types one prompt into a role that is at rest. Enter is pressed only while the box is seen to hold our text and
 * nothing else, because Enter also approves a dialog and sends a person's draft.
 */
export async function submitPrompt(role: RolePane, submission: Submission): Promise<Outcome> {
  const { startup } = role;
  const attempt: Attempt = {
    ...submission,
    role,
    // If the program has ended, our text is gone too.
    look: () => (role.startup === startup ? role.look() : { state: 'exited', box: null, why: '' }),
    atRest: (state) => state === 'idle' || state === submission.despite,
  };
  const settling = Math.min(AFTER_INTERRUPT_MS, role.interruptedAt + AFTER_INTERRUPT_MS - Date.now());
  if (settling > 0) await pause(settling);
  const startedAt = Date.now();
  const earlier = role.lastPrompt;
  role.keyboard.hold();
  try {
    if (!role.seesBox || submission.despite === 'unknown') return await typeBlind(attempt);
    if (!(await fillBox(attempt))) return 'withheld';
    const unsent = new UnsentPrompt(submission.prompt, { unseen: false, erase: role.rules?.erase });
    role.unsent = unsent;
    if ((await pressEnter(attempt)) === 'pressed') return await awaitReceipt(attempt, unsent, startedAt);
    claimBoth(attempt, earlier);
    return 'withheld';
  } finally {
    role.keyboard.unhold();
  }
}

/** Gets our text into the box, clearing an earlier prompt of ours if one is left there. */
async function fillBox({ role, prompt, look, atRest }: Attempt): Promise<boolean> {
  const isEmpty = ({ state, box }: Reading): boolean => atRest(state) && box?.text === '';
  const { state, box } = look();
  if (!atRest(state)) return false;
  if (prompt === role.lastPrompt && holdsExactly(box, prompt)) return true;
  const leftovers = copiesIn(box, role.lastPrompt);
  if (leftovers > 0) {
    role.pane.write(erasure(role.lastPrompt, leftovers, role.rules?.erase));
    await until(() => isEmpty(look()), echoPatience(role));
  }
  if (!isEmpty(look())) return false;
  role.lastPrompt = prompt;
  role.pane.paste(prompt);
  return true;
}

/** If an earlier prompt came back into the box as we pasted, all that is there is ours to erase, and no draft. */
function claimBoth({ role, prompt, look }: Attempt, earlier: string): void {
  const { box } = look();
  const both = [earlier + prompt, prompt + earlier].find((text) => holdsExactly(box, text));
  if (!both || holdsExactly(box, prompt)) return;
  role.lastPrompt = both;
  role.unsent = null;
}

/** An agent that is short of CPU may never echo within a second, so it gets longer after each miss. */
function echoPatience({ misses }: RolePane): number {
  return PATIENCE_MS * 2 ** Math.min(misses, 2);
}

async function pressEnter({ role, prompt, look, atRest, wanted }: Attempt): Promise<'pressed' | 'erased' | 'unsafe'> {
  const deadline = Date.now() + echoPatience(role);
  let steadySince: number | null = null;
  do {
    await pause();
    const { state, box } = look();
    if (!atRest(state) && state !== 'unknown') return 'unsafe';
    steadySince = atRest(state) && holdsExactly(box, prompt) ? (steadySince ?? Date.now()) : null;
    // Nothing may be awaited between this look and the key.
    if (steadySince !== null && Date.now() - steadySince >= STEADY_MS) {
      const go = wanted();
      role.pane.write(go ? '\r' : erasure(prompt, 1, role.rules?.erase));
      return go ? 'pressed' : 'erased';
    }
  } while (steadySince !== null || Date.now() < deadline);
  return 'unsafe';
}

/** The receipt is our text gone from the box, with work started or a reply written. */
async function awaitReceipt(attempt: Attempt, unsent: UnsentPrompt, startedAt: number): Promise<Outcome> {
  const { role, prompt } = attempt;
  let enters = 1;
  let enteredAt = Date.now();
  let restingSince = enteredAt;
  let workingSince: number | null = null;
  for (;;) {
    await pause();
    const { state, box } = attempt.look();
    if (state === 'exited' || state === 'stopped' || state === 'starting' || unsent.erased) return 'withheld';
    // A dialog hides the box, so whether our text is still in it shows only afterwards.
    const hidden = state === 'asking' || (state === 'unknown' && !box);
    const gone = !mentions(box, prompt);
    if (gone && (isRefused(state) || role.workedAt > startedAt || attempt.answered())) return 'verified';
    // Until the Enter is seen to have had an effect, the person's keys would land behind our text.
    const stirred = state === 'unknown' ? Date.now() - enteredAt > PATIENCE_MS : gone || !attempt.atRest(state);
    workingSince = state === 'working' ? (workingSince ?? Date.now()) : null;
    // A key would count as erasing our text from a box that is yet to be redrawn, and the prompt would go out twice.
    const redrawing = workingSince !== null && !gone && Date.now() - workingSince < REDRAW_MS;
    if (stirred && !redrawing) role.keyboard.unhold();
    if (hidden || state === 'working') {
      restingSince = Date.now();
      await pause(STEADY_MS);
    }
    if (hidden || Date.now() - restingSince < PATIENCE_MS) continue;
    if (gone) return 'unverified';
    if (enters++ === MAX_ENTERS) return 'ignored';
    if (!(await enterAgain(attempt))) return 'withheld';
    enteredAt = Date.now();
    restingSince = enteredAt;
  }
}

/** Returns whether a receipt may still come. What keeps us from pressing may be the last Enter, taken late. */
async function enterAgain(attempt: Attempt): Promise<boolean> {
  attempt.role.keyboard.hold();
  const result = await pressEnter(attempt);
  const { state, box } = attempt.look();
  return result === 'pressed' || (result === 'unsafe' && !(attempt.atRest(state) && mentions(box, attempt.prompt)));
}

/** With no box to watch, all that we can do is look for a dialog before the Enter. */
async function typeBlind({ role, prompt, look, atRest, wanted }: Attempt): Promise<Outcome> {
  if (!atRest(look().state)) return 'withheld';
  // The last paste is there unless a dialog ate it, and on an empty line this does nothing.
  if (role.unsent) role.pane.write(erasure(role.lastPrompt, 1));
  role.lastPrompt = prompt;
  role.unsent = new UnsentPrompt(prompt, { unseen: true });
  role.pane.paste(prompt);
  await pause(2 * STEADY_MS);
  const { state, box } = look();
  // Its echo alone makes such an agent read as working.
  const open = atRest(state) || (state === 'working' && !role.seesBox);
  if (!open || !wanted() || (box && !holdsExactly(box, prompt))) return 'withheld';
  role.pane.write('\r');
  return 'unverified';
}
