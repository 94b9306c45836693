/** Set to a random value for each program that we start. Whatever that program starts inherits it. */
export const TAG_VARIABLE = 'AGENTTEAM_MARK';
