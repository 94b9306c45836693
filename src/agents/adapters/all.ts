import type { BuiltInAgent } from '../../config/schema/agents.ts';
import type { Adapter } from '../profile.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';

export const ADAPTERS: Record<BuiltInAgent, Adapter> = { claude, codex, gemini, opencode };
