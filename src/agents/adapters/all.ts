import type { BuiltInAgent } from '../../config/schema/agents.ts';
import type { Adapter } from '../profile.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { qwen } from './qwen.ts';

export const ADAPTERS: Record<BuiltInAgent, Adapter> = { claude, codex, gemini, opencode, copilot, qwen, pi };
