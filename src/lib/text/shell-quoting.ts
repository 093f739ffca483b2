const PLAIN_WORD = /^[\p{L}\p{N}_@+:,./-]+$/u;

function quoteShellWord(word: string): string {
  // Backslashes go outside the quotes too, since fish reads them as escapes between single quotes.
  return PLAIN_WORD.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

/** Joins `words` into a command line that sh, bash, zsh and fish all split into exactly those words. */
export function quoteShellWords(...words: readonly string[]): string {
  return words.map(quoteShellWord).join(' ');
}
