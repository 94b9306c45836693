const HEADER_END = '\r\n\r\n';
const LONGEST_HEADER = 200;

/** A message as JSON-RPC frames it on a stream. */
export function frame(message: unknown): string {
  const body = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(body)}${HEADER_END}${body}`;
}

/** Returns the reader of a stream's chunks, which yields each message as soon as it is whole. It throws on garbage. */
export function unframer(longest = Number.POSITIVE_INFINITY): (chunk: Buffer) => unknown[] {
  let held: Buffer[] = [];
  let missing = 0;
  return (chunk) => {
    held.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return [];
    const bytes = held.length === 1 ? chunk : Buffer.concat(held);
    const messages: unknown[] = [];
    let at = 0;
    missing = 0;
    while (at < bytes.length) {
      const header = bytes.toString('latin1', at, at + LONGEST_HEADER);
      const headerLength = header.indexOf(HEADER_END);
      if (headerLength < 0 && header.length < LONGEST_HEADER) break;
      const [, length] = /^Content-Length: (\d+)\r\n/i.exec(header) ?? [];
      if (!length || headerLength < 0 || Number(length) > longest) throw new Error('This is not JSON-RPC.');
      const start = at + headerLength + HEADER_END.length;
      missing = start + Number(length) - bytes.length;
      if (missing > 0) break;
      at = start + Number(length);
      messages.push(JSON.parse(bytes.toString('utf8', start, at)));
    }
    held = at < bytes.length ? [bytes.subarray(at)] : [];
    return messages;
  };
}
