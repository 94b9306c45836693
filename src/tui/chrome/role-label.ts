import type { RoleState } from '../../agents/profile.ts';
import type { RoleStatus } from '../../api/status.ts';
import { formatMoment } from '../../support/time.ts';

/** Named colours follow the terminal's own theme, light or dark. */
const LOOKS: Record<RoleState, { mark: string; text: string; colour?: string }> = {
  starting: { mark: '…', text: 'starting' },
  idle: { mark: '○', text: 'idle' },
  working: { mark: '●', text: 'working', colour: 'green' },
  asking: { mark: '!', text: 'needs you', colour: 'magenta' },
  limited: { mark: '$', text: 'limited', colour: 'yellow' },
  error: { mark: '↻', text: 'error', colour: 'red' },
  unknown: { mark: '?', text: 'unknown', colour: 'yellow' },
  unreachable: { mark: '~', text: 'out of reach', colour: 'red' },
  exited: { mark: '✗', text: 'exited', colour: 'red' },
  stopped: { mark: '·', text: 'stopped' },
};

export interface StateLabel {
  mark: string;
  text: string;
  colour?: string;
}

export function stateLabel({ state, paused, resetsAt }: Pick<RoleStatus, 'state' | 'paused' | 'resetsAt'>): StateLabel {
  const look = LOOKS[state];
  if (!paused) return resetsAt ? { ...look, text: `limited until ${formatMoment(resetsAt, Date.now())}` } : look;
  return { mark: '‖', text: state === 'idle' ? 'paused' : `paused, ${look.text}`, colour: 'yellow' };
}
