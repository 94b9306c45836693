export const ADMIN = 'ADMIN';
export const SYSTEM = 'SYSTEM';
export const ALL = 'ALL';

/** What can stand for a role in a file name. */
export const ADDRESS = /^\p{L}[\p{L}\p{N}_]*(?:[-.][\p{L}\p{N}_]+)*$/u;

interface Forms {
  written: string;
  exact: string;
  /** Without its slot: BUILDER for BUILDER.D1. */
  role: string;
  /** Without its digits: DEV for DEV01. */
  family: string;
}

/** A board compares the same few addresses many thousands of times. */
const FORMS = new Map<string, Forms>();
const MOST_FORMS = 10_000;

function formsOf(address: string): Forms {
  const known = FORMS.get(address);
  if (known) return known;
  const [name = '', ...slot] = address.toUpperCase().split('.');
  const role = name.replace(/-(?=\d+$)/, '').replace(/^ADMIN01$/, ADMIN);
  const forms = { written: address, exact: [role, ...slot].join('.'), role, family: role.replace(/(?<=\D)\d+$/, '') };
  if (FORMS.size >= MOST_FORMS) FORMS.clear();
  FORMS.set(address, forms);
  return forms;
}

/** The form in which addresses are compared: case and a hyphen before the digits never matter. */
export function canonical(address: string): string {
  return formsOf(address).exact;
}

/** One string for all uses of an address, which makes each later comparison much quicker. */
export function shared(address: string): string {
  return formsOf(address).written;
}

/** An address without its digits and its slot. */
export function familyOf(address: string): string {
  return formsOf(address).family;
}

export function sameAddress(a: string, b: string): boolean {
  return canonical(a) === canonical(b);
}

export function isPerson(address: string): boolean {
  return canonical(address) === ADMIN;
}

export function isSystem(address: string): boolean {
  return canonical(address) === SYSTEM;
}

export function isBroadcast(address: string): boolean {
  const exact = canonical(address);
  return exact === ALL || exact === 'TEAM';
}

/** An address that means the same in every team. */
export function isReserved(address: string): boolean {
  return isPerson(address) || isSystem(address) || isBroadcast(address);
}

/** The roles that an address can mean: the one of that name, else DEV01, DEV02, ... for DEV. */
export function rolesFor(address: string, roles: readonly string[]): string[] {
  const exact = roles.filter((role) => sameAddress(role, address));
  if (exact.length > 0) return exact;
  const withoutSlot = roles.filter((role) => canonical(role) === formsOf(address).role);
  return withoutSlot.length > 0 ? withoutSlot : roles.filter((role) => reaches(address, role));
}

/** Whether mail to `address` can reach `role`. */
export function reaches(address: string, role: string): boolean {
  const [wanted, held] = [formsOf(address), formsOf(role)];
  return wanted.role === held.role || wanted.role === held.family;
}

/** Whether two addresses can mean the same role, as DEV and DEV01 can. */
export function overlap(a: string, b: string): boolean {
  return reaches(a, b) || reaches(b, a);
}

export function isKnown(address: string, roles: readonly string[]): boolean {
  return isReserved(address) || roles.some((role) => reaches(address, role));
}

/** Who hears a broadcast: every role but its sender. */
export function broadcastRecipients(sender: string, roles: readonly string[]): string[] {
  const senders = rolesFor(sender, roles);
  return roles.filter((role) => senders.length !== 1 || role !== senders[0]);
}
