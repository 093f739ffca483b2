import { setTimeout as delay } from 'node:timers/promises';
import type { Token } from 'marked';
import { loadMarked } from '../../lib/text/load-marked';

/** V8 compiles a regular expression once for Latin-1 input and once for any other. */
const WARM_UP_INPUTS = ['a', '→'];
const WARM_UP_INTERVAL_MS = 2;

export function lexMarkdown(source: string): Token[] {
  const { Lexer, Tokenizer } = loadMarked();
  const tokenizer = new Tokenizer();
  // The lexer drops a repeated link definition, which would hide its text.
  tokenizer.def = () => undefined;
  return new Lexer({ gfm: true, tokenizer }).lex(source);
}

/** Compiles the lexer's regular expressions one per timer tick. Together they would delay the first plan by 100 ms. */
export async function warmUpMarkdownLexer(): Promise<void> {
  await delay(WARM_UP_INTERVAL_MS);
  const { block, inline } = loadMarked().Lexer.rules;
  for (const input of WARM_UP_INPUTS) {
    for (const pattern of [...Object.values(block.gfm), ...Object.values(inline.gfm)]) {
      await delay(WARM_UP_INTERVAL_MS);
      input.search(pattern);
    }
    lexMarkdown(`# ${input}\n\n- **${input}** \`${input}\`\n\n| ${input} |\n| - |\n`);
  }
}
