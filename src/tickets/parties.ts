import {
  ADDRESS,
  canonical,
  familyOf,
  isBroadcast,
  isKnown,
  isPerson,
  isReserved,
  overlap,
  sameAddress,
} from './address.ts';
import { isUnaddressed, type NameParts } from './name.ts';
import type { TicketContent } from './ticket.ts';

/** A role in its plain form: one word, and perhaps a number after a hyphen. */
const PLAIN_ROLE = /^[A-Za-z]\w*(?:-0\d+)?$/;
const NUMBER = /^0\d+(?:\.|$)/;
const LEADS = ['PM', 'LEAD', 'MANAGER'];

export interface Parties {
  from: string;
  to: string;
  tail: string;
}

type Stated = Pick<TicketContent, 'sender' | 'recipient' | 'inReplyTo'>;

/** Who a ticket is from and to, or why that cannot be told. The name wins over front matter. */
export function partiesOf(parts: NameParts, stated: Stated, roles: readonly string[]): Parties | { cause: string } {
  const { before, after } = parts;
  if (isUnaddressed(parts)) {
    const addressed = after !== null && isKnown(before, roles) ? recipientIn(after, stated, roles) : null;
    if (addressed && isKnown(addressed.to, roles)) return { from: before, ...addressed };
    const author = before ? recipientIn(before, { ...stated, recipient: stated.sender }, roles).to : stated.sender;
    return { from: author && ADDRESS.test(author) ? author : '', to: '', tail: '' };
  }
  const parties =
    after === null
      ? { from: stated.sender ?? '', to: stated.recipient ?? '', tail: '' }
      : { from: senderIn(before, stated.sender, roles), ...recipientIn(after, stated, roles) };
  if (!parties.from || !parties.to) return { cause: 'neither its name nor its front matter says SENDER-to-RECIPIENT' };
  const odd = [parties.from, parties.to].find((address) => !ADDRESS.test(address) || /-to(?:-|$)/i.test(address));
  return odd ? { cause: `"${odd}" is not one role's address` } : parties;
}

/**
 * Whether a ticket of this name may have other parties, or other recipients of a broadcast, in one team than in the
 * other.
 */
export function dependsOnTeam(parts: NameParts, one: readonly string[], other: readonly string[]): boolean {
  const { before, after } = parts;
  if (after === null || isUnaddressed(parts) || prefixesOf(after).some(isBroadcast)) return true;
  // One word is the address, whether or not the team has such a role.
  const addresses = [
    ...(before.includes('-') ? before.split('-').map((_, start, words) => words.slice(start).join('-')) : []),
    ...(after.includes('-') ? prefixesOf(after) : []),
  ];
  return addresses.some((address) => isKnown(address, one) !== isKnown(address, other));
}

/** The longest ending that is a role. What stands before it is a tag. */
export function senderIn(text: string, stated: string | null, roles: readonly string[]): string {
  const words = text.split('-');
  const endings = words.map((_, start) => words.slice(start).join('-'));
  const known = endings.find((it) => isKnown(it, roles) || (stated && overlap(it, stated)));
  // A numbered role is one word, whereas a tag cannot be told from the first word of a role such as LEAD-QA.
  return known ?? endings.findLast((it) => PLAIN_ROLE.test(it) && /\d$/.test(it)) ?? text;
}

/** The longest beginning that is a role. What follows it is a slug. */
function recipientIn(text: string, { recipient, inReplyTo }: Stated, roles: readonly string[]): Omit<Parties, 'from'> {
  const words = text.split('-');
  // DEV-03 is never DEV with a slug, which would send it to another role.
  const beginnings = words.flatMap((word, end) =>
    NUMBER.test(words[end + 1] ?? '') && /\D$/.test(word) ? [] : words.slice(0, end + 1).join('-'),
  );
  // In a team with both DEV and DEV2, a second message to DEV also ends in DEV-2.
  const answered = beginnings.findLast(
    (it) => inReplyTo?.includes(`-${it}-to-`) && /^-[1-9]\d*$/.test(text.slice(it.length)),
  );
  const known = beginnings.findLast((it) => isKnown(it, roles) || (recipient && sameAddress(it, recipient)));
  const to = answered ?? known ?? beginnings[0] ?? '';
  return { to, tail: text.slice(to.length + 1) };
}

/** The roles that a folder's names use, the likely lead first. */
export function rolesIn(names: Iterable<NameParts>): string[] {
  const pairs = new Map<string, [string, string]>();
  for (const { prefix, before, after } of names) {
    if (after && !isUnaddressed({ prefix })) pairs.set(`${before} ${after}`, [before, after]);
  }
  const recipients = new Set([...pairs.values()].flatMap(([, after]) => prefixesOf(after.toUpperCase())));
  const used = new Set<string>();
  for (const [before, after] of pairs.values()) {
    // Words that both send and receive are a role, even with a hyphen in them.
    if (PLAIN_ROLE.test(before) || recipients.has(before.toUpperCase())) used.add(canonical(before));
    if (PLAIN_ROLE.test(after)) used.add(canonical(after));
  }
  const roles = [...used].filter((role) => ADDRESS.test(role) && !isReserved(role));
  const standing = standingOf([...pairs.values()], roles);
  return roles.sort((a, b) => (standing.get(b) ?? 0) - (standing.get(a) ?? 0) || (a < b ? -1 : 1));
}

function prefixesOf(text: string): string[] {
  return text.split('-').map((_, end, words) => words.slice(0, end + 1).join('-'));
}

/** The lead has the most correspondents, of whom the person counts double. Its name settles a tie. */
function standingOf(pairs: [string, string][], roles: string[]): Map<string, number> {
  const standing = new Map(roles.map((role) => [role, LEADS.includes(familyOf(role)) ? 1.5 : 0]));
  const plain = pairs.filter((pair) => pair.every((it) => isPerson(it) || standing.has(canonical(it))));
  const links = new Set(
    plain.flatMap(([a, b]) => [`${canonical(a)} ${canonical(b)}`, `${canonical(b)} ${canonical(a)}`]),
  );
  for (const link of links) {
    const [role = '', other = ''] = link.split(' ');
    standing.set(role, (standing.get(role) ?? 0) + (isPerson(other) ? 2 : 1));
  }
  return standing;
}
