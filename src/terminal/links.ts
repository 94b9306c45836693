/** A click on any other kind, such as `ssh:` or `vscode:`, can run a program with arguments of the link's choice. */
const SAFE_SCHEME = /^(?:https?:\/\/|file:\/\/|mailto:)/i;
/** What browsers and terminals commonly take. */
const LONGEST_ADDRESS = 2048;

/** A link's address as it may be sent to the person's terminal, in printable ASCII. Null if it may not. */
export function safeAddress(address: string): string | null {
  if (address.length > LONGEST_ADDRESS || !SAFE_SCHEME.test(address) || /[\p{Cc}\p{Cf}\p{Cs}]/u.test(address))
    return null;
  const encoded = address.replace(/[^!-~]+/g, encodeURIComponent);
  return encoded.length > LONGEST_ADDRESS ? null : encoded;
}

/** A cell's style is its SGR parameters, and then a space and an address if it is part of a link. */
export function styleWithLink(parameters: string, address: string): string {
  return address ? `${parameters} ${address}` : parameters;
}

export function splitStyle(style: string): [parameters: string, address: string] {
  const space = style.indexOf(' ');
  return space < 0 ? [style, ''] : [style.slice(0, space), style.slice(space + 1)];
}
