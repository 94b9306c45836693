import { relative } from 'node:path';
import type { Entry } from '../board/entry.ts';
import type { ProjectState } from '../routing/plan-input.ts';
import type { Feature } from './live-team.ts';

/** What a newcomer needs in order to take over a task: where it has been, what was said, and what has changed. */
export async function handover(state: ProjectState, task: Entry, features: readonly Feature[]): Promise<string> {
  const link = ({ ticket }: Entry): string => `- ${relative(state.project.root, ticket.path)}`;
  const messages = task.replies.flatMap((reply) => [reply, ...reply.replies]);
  const progress = task.holder ? `${task.holder} had begun this task.` : `${task.ticket.to} had not begun this task.`;
  const trail = [task, ...messages, ...task.children].map(link).join('\n');
  const text = `## Handover\n\n${progress} The tickets so far:\n\n${trail}`;
  if (!task.holder) return text;
  const more = await Promise.all(features.flatMap((feature) => feature.handover?.(state, task) ?? []));
  return [text, ...more].join('\n\n');
}

/** Leaves out each repair whose task is there too, since handing over the task covers it. */
export function withoutRepairs(tasks: Entry[]): Entry[] {
  return tasks.filter(({ continues }) => !tasks.some(({ id }) => id === continues));
}
