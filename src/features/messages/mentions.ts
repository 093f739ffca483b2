import { UsageError } from '../../lib/errors';
import { loadMarked } from '../../lib/text/load-marked';
import { NAME_PATTERN } from '../../workspace/pane-names';

export type AddressedText = { readonly to: readonly string[]; readonly text: string };

// The name must end at whitespace, so `@scope/package`, `@host.com` and `@builder's` are not mentions.
const MENTION_PATTERN = new RegExp(
  String.raw`^(\*\*|__|)@(${NAME_PATTERN}?)[:,]?\1[:,]?(?:[ \t]*\r?\n(?:\s*\n)?|[ \t]+|$)`,
  'u',
);

function parseLeadingMentions(line: string, isKnownName: (name: string) => boolean): AddressedText {
  const to: string[] = [];
  let text = line;
  for (let match = MENTION_PATTERN.exec(text); match; match = MENTION_PATTERN.exec(text)) {
    const [matchedText, , name = ''] = match;
    if (!isKnownName(name)) break;
    to.push(name);
    text = text.slice(matchedText.length);
    if (/[:\n]/.test(matchedText)) break;
  }
  return { to, text };
}

/** Splits a `line` of the form `@a @b text`, from the composer or `huddle send`. */
export function parseAddressedText(line: string): AddressedText {
  const addressedText = parseLeadingMentions(line.trimStart(), () => true);
  if (addressedText.to.length === 0)
    throw new UsageError('Start with who it is for, as in "@builder run the tests".');
  return addressedText;
}

/** Extracts the messages in `reply`. Each runs from a paragraph that starts with a known `@name` to the next one. */
export function extractReplyMessages(reply: string, isKnownName: (name: string) => boolean): AddressedText[] {
  const messages: { to: readonly string[]; text: string }[] = [];
  const { Lexer } = loadMarked();
  for (const block of new Lexer().blockTokens(reply.replaceAll('\r\n', '\n'), [])) {
    const leadingMentions =
      block.type === 'paragraph' ? parseLeadingMentions(block.raw, isKnownName) : undefined;
    const currentMessage = messages.at(-1);
    if (leadingMentions?.to.length) messages.push({ ...leadingMentions });
    else if (currentMessage) currentMessage.text += block.raw;
  }
  return messages.map(({ to, text }) => ({ to, text: text.trim() })).filter(({ text }) => text !== '');
}
