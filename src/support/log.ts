/** The server's own faults go to standard error, which `up` points at server.log. None may stop the team. */
export function logFault(error: unknown): void {
  console.error(new Date().toISOString(), error);
}
