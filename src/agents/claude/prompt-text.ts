/** Claude Code labels a paste over 800 characters as possibly not written by the user. */
const MAX_TYPED_LENGTH = 790;
/**
 * On paste, Claude Code converts tabs to spaces, prompts about invisible characters, and replaces an image path
 * with the image.
 */
const ALTERED_BY_PASTING = /[\n\t\u2028\u2029\p{Cf}]|\.(png|jpe?g|gif|webp)\W? (\/|\w:\\)/iu;
const MENTION = /(?<=^|[\s。、？！])@("[^"]+"|\S+)/g;

export function isTypable(line: string): boolean {
  return line.length <= MAX_TYPED_LENGTH && !ALTERED_BY_PASTING.test(line);
}

/** Escapes each `@` by which Claude Code would attach a file or an MCP resource, or call a subagent. */
export function escapeMentions(text: string, exists: (path: string) => boolean): string {
  return text.replace(MENTION, (mention, target: string) => {
    const path = target.replace(/^"|"$/g, '').replace(/#.*/, '');
    const isInterpreted =
      /^agent-|\(agent\)|:\w|:\//.test(target) ||
      [path, path.replace(/\W+$/, '')].some((candidate) => candidate && exists(candidate));
    return isInterpreted ? `\\${mention}` : mention;
  });
}

/**
 * Splits `text` into parts of at most `maxLength` UTF-16 units, preferring a nearby line end and never splitting a
 * surrogate pair.
 */
export function splitText(text: string, maxLength: number): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > maxLength) {
    const candidate = text.slice(start, start + maxLength);
    const lineEnd = candidate.lastIndexOf('\n') + 1;
    const length =
      lineEnd > maxLength * 0.92 ? lineEnd : maxLength - Number(/[\ud800-\udbff]$/.test(candidate));
    parts.push(candidate.slice(0, length));
    start += length;
  }
  return [...parts, text.slice(start)];
}
