import { relative } from 'node:path';
import type { Entry } from '../board/entry.ts';
import { shortForm } from '../board/lookup.ts';
import { batchId } from './batch.ts';
import { calledOffTaskOf, subjectOf, wantOf } from './wants.ts';

/** Longer pastes collapse to a label in some agents, and we could no longer see what the box holds. */
export const MAX_PROMPT = 150;

/** Nothing here means anything special to a shell or to an agent's input box. */
const HARMLESS = /^[A-Za-z][\w .,/-]*$/;

export interface PromptRequest {
  /** In the order in which they are to be read. */
  entries: Entry[];
  role: string;
  resuming: boolean;
  /** The folder in which the role works. */
  cwd: string;
  /** The role's instructions, if it has not been given them in another way. */
  roleFile: string | null;
}

/** The line that is typed for tickets. It never holds their own text, only where to find it and what is wanted. */
export function promptFor({ entries, role, resuming, cwd, roleFile }: PromptRequest): string {
  const briefs = roleFile
    ? [...namesOf([roleFile], cwd).map((file) => ` as the role in ${file}`), ' as agentteam brief says']
    : [''];
  const tails = (texts: string[]): string[] => briefs.flatMap((brief) => texts.map((text) => `${brief} ${text}`));
  const verb = resuming ? 'Resuming, read' : 'Read';
  const [only] = entries;
  if (only && entries.length === 1) return firstThatFits(verb, only, cwd, tails(endings(only, role)));

  const paths = entries.map(({ ticket }) => ticket.path);
  const named = namesOf(paths, cwd).flatMap((files) =>
    tails(sharedEndings(entries, role)).map((tail) => `${verb} ${files}${tail} `),
  );
  const batch = `${verb} the output of agentteam batch ${batchId(entries)}`;
  const listed = tails([`which is ${entries.length} tickets in order, and do what it says for each`, 'and act on it']);
  return [...named, ...listed.map((tail) => `${batch}${tail} `)].find(isTypable) ?? `${batch} `;
}

/** The reminder of a task or a question that has no answer. */
export function nudgePrompt(entry: Entry, cwd: string, hasBackgroundCommand: boolean): string {
  const finish = hasBackgroundCommand ? 'Unless you still wait for a command,' : 'Finish it, then';
  const how = entry.kind === 'task' ? finish : 'Answer it with';
  const reply = ` has no reply. ${how} agentteam reply`;
  return firstThatFits('Reminder,', entry, cwd, [`${reply} ${shortForm(entry)}`, reply]);
}

/** What a role is told after its turn was cut short. */
export function goOnPrompt(task: Entry | null, cwd: string): string {
  if (!task) return 'Go on with what you were doing ';
  const reply = ' and finish it, then agentteam reply';
  return firstThatFits('Go on with', task, cwd, [`${reply} ${shortForm(task)}`, reply]);
}

/** The same, if that turn's task has been called off since. Only a prompt shows whether a limit or an outage is over. */
export function stopPrompt(task: Entry): string {
  return `Do not go on with task ${shortForm(task)}, which was called off. Write no reply, and end your turn `;
}

function firstThatFits(verb: string, entry: Entry, cwd: string, tails: string[]): string {
  const sources = [...namesOf([entry.ticket.path], cwd), `the output of agentteam show ${shortForm(entry)}`];
  // Without the closing space, a last word such as a path can open a menu that takes the Enter.
  const wordings = sources.flatMap((source) => tails.map((tail) => `${verb} ${source}${tail} `));
  return wordings.find(isTypable) ?? `${verb} your newest ticket, which agentteam tickets lists `;
}

/** The ways to name these files in a sentence: none if a path has a space, since nothing would show where it begins. */
function namesOf(paths: string[], cwd: string): string[] {
  const names = paths.map((path) => relative(cwd, path));
  return names.some((name) => name.includes(' ')) ? [] : [names.join(' then ')];
}

function isTypable(prompt: string): boolean {
  return prompt.length <= MAX_PROMPT && HARMLESS.test(prompt);
}

/** What is wanted, the fullest wording first. */
function endings(entry: Entry, role: string): string[] {
  const reply = `agentteam reply ${shortForm(entry)}`;
  const task = shortForm(subjectOf(entry) ?? entry);
  switch (wantOf(entry, role)) {
    case 'task':
      return [
        `and do that task, then ${reply} --verdict pass, fail, blocked or question`,
        `and do it, then ${reply} --verdict pass, fail, blocked or question`,
        'and do it, then agentteam reply --verdict pass, fail, blocked or question',
        `and do it, then ${reply}`,
        'and do it, then agentteam reply',
      ];
    case 'answer':
      return [
        `and answer that question with ${reply} --body TEXT`,
        `and answer it with ${reply}`,
        'and answer with agentteam reply',
      ];
    case 'unblock':
      return [`and unblock that task, then say so with ${reply}`, 'and unblock it, then agentteam reply'];
    case 'go-on':
      return [
        `which answers you, and go on. When the task is done, agentteam reply ${task}`,
        'and go on, then agentteam reply',
      ];
    case 'result':
      return ['and act on that result. It needs no answer', 'and act on it'];
    case 'follow':
      return ['from the person and follow it first. Then go on, unless it says to stop', 'and follow it'];
    case 'stop':
      return [`and stop work on ${task}, which needs no reply`, 'and stop that work'];
    case 'read':
    case 'nothing':
      if (calledOffTaskOf(entry, role))
        return [`but do not go on with ${task}, which was called off`, 'and stop that work'];
      return ['and go on with your work. It needs no answer', 'which needs no answer'];
  }
}

/** One closing instruction serves for several tickets if they are all results, or if only the last asks for anything. */
function sharedEndings(entries: Entry[], role: string): string[] {
  const wants = entries.map((entry) => wantOf(entry, role));
  if (wants.every((want) => want === 'result')) return ['and act on those results'];
  const last = entries.at(-1);
  return last && wants.slice(0, -1).every((want) => want === 'nothing' || want === 'stop') ? endings(last, role) : [];
}
