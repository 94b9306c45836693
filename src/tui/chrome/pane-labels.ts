import { oneLine } from '../../support/text.ts';
import { paneIds, type UiState } from '../ui.ts';
import { type StateLabel, stateLabel } from './role-label.ts';

/** What titles, tabs and lists say of a pane. */
export interface PaneLabel {
  id: string;
  number: number;
  name: string;
  /** A shell has neither of these. */
  detail?: string;
  state?: StateLabel;
}

export function paneLabels(state: UiState): PaneLabel[] {
  return paneIds(state).map((id, index) => {
    const role = state.snapshot.status.roles[index];
    if (!role) return { id, number: index + 1, name: 'shell' };
    const detail = oneLine(
      [role.name, role.agent, role.model, role.host && `on ${role.host}`].filter(Boolean).join(' '),
    );
    return { id, number: index + 1, name: id, detail, state: stateLabel(role) };
  });
}
