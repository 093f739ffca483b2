import { formatMentions } from '../lib/text/format';

export const HUMAN = 'you';
export const EVERYONE = 'all';
export const SCRIPT = 'script';
export const HUDDLE = 'huddle';

const RESERVED_NAMES = [HUMAN, EVERYONE, 'user', SCRIPT, HUDDLE];
const MAX_NAME_LENGTH = 32;

export const NAME_PATTERN = String.raw`[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*`;
const WHOLE_NAME_PATTERN = new RegExp(`^${NAME_PATTERN}$`, 'u');

/** The form in which names are compared. */
export function normalizeName(name: string): string {
  return name.replace(/^@/, '').normalize().toLowerCase();
}

export function isSameName(a: string, b: string): boolean {
  return normalizeName(a) === normalizeName(b);
}

/** A script cannot receive a reply, so messages to it go to the user. */
export function isHumanAddress(name: string): boolean {
  return [HUMAN, 'user', SCRIPT].includes(normalizeName(name));
}

/** The error message if `name` is invalid, reserved or in `takenNames`. */
export function findNameError(name: string, takenNames: readonly string[]): string | undefined {
  if (!WHOLE_NAME_PATTERN.test(name) || name.length > MAX_NAME_LENGTH) {
    return `${JSON.stringify(name)} is not a usable pane name: use up to ${MAX_NAME_LENGTH} letters, digits, - and _, starting with a letter or digit.`;
  }
  if (RESERVED_NAMES.includes(normalizeName(name)))
    return `"${name}" is reserved and cannot name a pane: pick another.`;
  if (takenNames.some((other) => isSameName(other, name)))
    return `The pane name "${name}" is taken: pick another.`;
  return undefined;
}

export function formatExistingPanes(names: readonly string[]): string {
  return names.length === 0 ? 'there are no panes' : `the panes are ${formatMentions(names)}`;
}

/** `preferredName`, with a numeric suffix if it is taken or reserved. */
export function generateUniqueName(preferredName: string, takenNames: readonly string[]): string {
  const base = WHOLE_NAME_PATTERN.test(preferredName) ? preferredName.slice(0, MAX_NAME_LENGTH - 3) : 'pane';
  let name = base;
  for (let suffix = 2; findNameError(name, takenNames); suffix += 1) name = `${base}-${suffix}`;
  return name;
}
