/** The agent of a role that has no pane. Something outside, such as an editor, collects its tickets. */
export const EXTERNAL = 'external';
