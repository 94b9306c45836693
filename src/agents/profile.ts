import type { Role } from '../config/project.ts';
import type { AgentEntry } from '../config/schema/agents.ts';
import type { ScreenRules } from './screen-rules.ts';
import type { Values } from './template.ts';

/** Only a role of a pool is ever `stopped`, for lack of work, and only one on another machine is `unreachable`. */
export type RoleState =
  'starting' | 'idle' | 'working' | 'asking' | 'limited' | 'error' | 'unknown' | 'exited' | 'stopped' | 'unreachable';

/** The states in which an agent's turn has ended because its provider refused it. */
export function isRefused(state: RoleState): state is 'limited' | 'error' {
  return state === 'limited' || state === 'error';
}

export interface InputBox {
  text: string;
  /** Only the end of the text is on screen. */
  scrolled: boolean;
  /** The cursor is before all of the text, as it is before a suggestion of the agent's. */
  beforeText?: boolean;
}

/** What a screen says about its agent. */
export interface Reading {
  state: RoleState;
  /** Null when no input box is on screen. */
  box: InputBox | null;
  /** The evidence, in words for the person. */
  why: string;
}

export interface LaunchRequest {
  role: Role;
  /** The role's instructions. */
  instructions: string;
  /** The commands that need no dialog, each as the words that it begins with. */
  allowedCommands: string[];
  /** The file that holds the role's instructions. */
  instructionsFile: string;
  /** A folder of the role's own that git ignores, for settings that its agent reads from files. */
  privateFolder: string;
  /** Folders outside `role.folder` in which it must be able to write, such as the workspace. */
  sharedFolders: string[];
  /** The folders in which `agentteam send` and `reply` write. */
  ticketFolders: string[];
  /** The environment that the pane gets, before the profile's additions. */
  env: NodeJS.ProcessEnv;
  /** A UUID of ours that names the conversation, the same for as long as that is resumed. */
  conversation: string;
  /** What `findConversation` gave, to go on where it left off. Null starts the conversation. */
  resume: string | null;
}

/** Tokens so far in a conversation. `input` leaves out `cached`. */
export interface Usage {
  input: number;
  cached: number;
  output: number;
  /** In US dollars, if the agent itself reports it. */
  cost: number | null;
}

/** One thing that was said or done in a conversation. `call` and `output` are a tool's. */
export interface Message {
  kind: 'prompt' | 'answer' | 'call' | 'output';
  text: string;
}

/** What each kind begins with, as text. */
export const MESSAGE_MARKS: Record<Message['kind'], string> = { prompt: '> ', answer: '', call: '● ', output: '' };

export type ConversationQuery = Omit<LaunchRequest, 'resume' | 'instructions' | 'allowedCommands'>;

export interface Launch {
  args: string[];
  env: Record<string, string>;
  /** What must be written before it starts, by absolute path. */
  files: Record<string, string>;
  /** Where it looks for a message at each tool call, if it does. */
  messageFile?: string;
}

export interface Prepared {
  values?: Values;
  files?: Launch['files'];
}

/** What a built-in agent needs that its YAML file cannot say. */
export interface Adapter {
  /** More placeholders and files, such as those that depend on the user's own settings. */
  prepare?(request: LaunchRequest): Prepared;
  /** The agent's own name for a conversation that it has saved, or null if there is nothing to resume. */
  findConversation?(query: ConversationQuery): Promise<string | null>;
  /** The latest of what was said, from the agent's own records. */
  messages?(query: ConversationQuery): Promise<Message[]>;
  /** From the agent's own records. Null means unknown. */
  usage?(query: ConversationQuery): Promise<Usage | null>;
  /** In place of `usage`, for a profile that says where its sessions are: the tokens in those files. */
  usageIn?(files: string[]): Promise<Usage | null>;
  /** In place of `messages`, for such a profile: what was said in its latest session. */
  messagesIn?(file: string | undefined): Promise<Message[]>;
}

/** All that we know about one agent CLI. */
export interface Profile extends Pick<Adapter, 'findConversation' | 'usage' | 'messages'> {
  command: string[];
  /** How to get the program, for when it is missing. */
  install?: string;
  versions: NonNullable<AgentEntry['versions']>;
  /** The levels of permission that it has no way to keep to. */
  refusedLevels: string[];
  /** The settings of a role that it has no way to pass on. */
  ignores: ('model' | 'permissions' | 'allow')[];
  /** Whether the instructions go in as a system prompt. If not, the first prompt points to their file. */
  takesInstructions: boolean;
  /** The keys that stop a turn, to be pressed one after another. */
  interrupt: string[];
  /** The keys that erase a row of its box. Without them, a prompt is taken out with Backspace. */
  erase?: string;
  screen: ScreenRules;
  launch(request: LaunchRequest): Launch;
}
