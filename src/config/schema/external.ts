/** The agent of a role that has no pane. Something outside, such as an editor, collects its tickets. */
export const EXTERNAL = 'external';

/** Why such a role always counts as idle. */
export const EXTERNAL_WHY = 'it has no pane, and collects its tickets with agentteam mcp';
