/** Parses the input of the forwarding prompt: `builder reviewer: a note`, or `@builder @reviewer a note`. */
export function parseForwardingInput(line: string): { to: string[]; note: string } {
  const namesPrefix = /^\s*(?:@[^\s,:]+[\s,]*)+|^[^:]*/.exec(line)?.[0] ?? '';
  return {
    to: namesPrefix.split(/[\s,@]+/).filter(Boolean),
    note: line.slice(namesPrefix.length).replace(/^:/, '').trim(),
  };
}
