/** Something that happened to a ticket. `at` is an ISO time. */
export interface Moment {
  at: string;
  text: string;
}

export function momentLine({ at, text }: Moment): string {
  return `${new Date(at).toLocaleString('sv')}  ${text}`;
}
