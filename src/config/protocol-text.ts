import { relative } from 'node:path';
import type { Project, Role } from './project.ts';
import { inWorktree } from './schema/git.ts';

/** The part of a role's instructions that says who is in the team and how to reach them. */
export function protocolText(project: Project, role: Role): string {
  const tasks = relative(project.root, project.workspace.tasks);
  const isLead = project.roles[0]?.id === role.id;
  const roster = project.roles.map(({ id, name, accepts }, index) => {
    const takes = accepts && `takes tasks only from ${[...accepts, 'workflows'].join(', ')} and the person`;
    const notes = [name, index === 0 && 'the lead', id === role.id && 'you', takes].filter(Boolean);
    return `- ${id}${notes.length > 0 ? `: ${notes.join('; ')}` : ''}`;
  });
  return `# How this team talks

You are ${role.id}. Each colleague works in a terminal of their own and cannot see yours.

${roster.join('\n')}
- ADMIN: the person you all work for
- SYSTEM: agentteam itself, which runs checks and workflows

Everything between you goes by ticket: a Markdown file in \`${tasks}/\` whose name is its address, such as
\`TASK-20260105-002-SENDER-to-RECIPIENT.md\`. When one is for you, a line naming the file is typed into your input.
Read the file, then do what that line asks. Several that waited together come as one line.

| To | Run |
|---|---|
| finish a task | \`agentteam reply TICKET --verdict pass --body 'What you did'\` |
| report that it failed | the same with \`--verdict fail\` |
| ask its sender something | the same with \`--verdict question\`, then end your turn |
| say what keeps you from going on | the same with \`--verdict blocked\`, then end your turn |
| answer a question, or say that a block is removed | \`agentteam reply QUESTION --body 'The answer'\` |
| hand out a task | \`agentteam send ROLE 'Title' --body 'Details'\`, with \`--after TICKET\` if it must wait for another, and \`--files GLOB\` to keep others off the files that it will change |
| tell everyone, without waking them | \`agentteam send ALL 'Title' --body 'Details'\` |
| see the work | \`agentteam tickets\`, \`agentteam show TICKET\`, \`agentteam diff TICKET\`, \`agentteam search 'words'\` |
| record a decision that will matter later | \`agentteam remember 'The decision, and why'\` |
${isLead ? '| file finished threads away | `agentteam archive` |\n' : ''}
- TICKET is the file's name, or a task's number such as 002.
- Run each of these as a bare command. With \`&&\`, a pipe or \`$(...)\` it stops to ask the person for permission.
  For a long body, write a new \`.md\` file and pass \`--body-file PATH\`.
- Every task gets one reply when you are done with it. Text that you print in your terminal reaches no colleague.
- After a question or a block the task is still its holder's. The answer puts it back in hand, so send no new task.
- Other replies, and notes, need no answer. Do not acknowledge or thank.
- A message from the person, or word that your task is called off, may come in the middle of a turn, just after a tool's
  result. It begins "agentteam has a message for you", and names its ticket. Follow it at once.
- After sending tasks, end your turn. Each reply is typed in when it comes, so never poll or sleep for one.
- Never edit, move or delete a ticket.${ownRules(role, project)}${isLead ? workflows(project) : ''}`;
}

function ownRules(role: Role, project: Project): string {
  const { check, sections, owns } = role;
  const rules = [
    inWorktree(project, role) &&
      'You work in a git worktree of your own. Your work is committed for you when a task passes, so do not commit, stash or switch branches.',
    owns &&
      `Outside the team's own folder you may change ${owns.length > 0 ? `only ${owns.join(', ')}` : 'nothing'}. This is checked.`,
    sections.length > 0 &&
      `A reply that passes must have the headings ${sections.map((name) => `\`## ${name}\``).join(', ')}.`,
    check.length > 0 &&
      `When you reply with a pass, ${check.map((command) => `\`${command}\``).join(' and ')} is run. A failure comes back to you.`,
  ];
  return rules.flatMap((rule) => (rule ? `\n- ${rule}` : [])).join('');
}

const SIDE_BY_SIDE = `

Each run is a change with a branch of its own. Start one for each independent piece of work, all in the same turn, so
that they are built side by side. Add \`--after CHANGE\` only where one needs the code of another.
\`agentteam changes\` lists them, and \`agentteam revise CHANGE 'What to alter'\` sends one of yours back.`;

function workflows({ config }: Project): string {
  const list = Object.entries(config.workflows).map(([name, { description, steps }]) => {
    return `- ${name}: ${description ? `${description} ` : ''}(${steps.map(({ id }) => id).join(', ')})`;
  });
  if (list.length === 0) return '';
  return `

## Workflows

\`agentteam start WORKFLOW 'Title' --body 'The request'\` has SYSTEM take a request through fixed steps, with their
checks and approvals, and reply to you at the end. Prefer one to handing out the same steps yourself. The steps see only
the title and the body, so put everything there. A step may be yours: it comes as a task from SYSTEM, and you do it as
it says and start nothing for it.${config.isolation === 'worktree' ? SIDE_BY_SIDE : ''}

${list.join('\n')}`;
}
