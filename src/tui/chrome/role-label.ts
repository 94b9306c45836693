import type { RoleState } from '../../agents/profile.ts';
import type { RoleStatus } from '../../api/status.ts';

/** Named colours follow the terminal's own theme, light or dark. */
const LOOKS: Record<RoleState, { mark: string; text: string; colour?: string }> = {
  starting: { mark: '…', text: 'starting' },
  idle: { mark: '○', text: 'idle' },
  working: { mark: '●', text: 'working', colour: 'green' },
  asking: { mark: '!', text: 'needs you', colour: 'magenta' },
  limited: { mark: '$', text: 'limited', colour: 'yellow' },
  unknown: { mark: '?', text: 'unknown', colour: 'yellow' },
  exited: { mark: '✗', text: 'exited', colour: 'red' },
  stopped: { mark: '·', text: 'stopped' },
};

export interface StateLabel {
  mark: string;
  text: string;
  colour?: string;
}

export function stateLabel({ state, paused }: Pick<RoleStatus, 'state' | 'paused'>): StateLabel {
  const look = LOOKS[state];
  if (!paused) return look;
  return { mark: '‖', text: state === 'idle' ? 'paused' : `paused, ${look.text}`, colour: 'yellow' };
}
