/** The parts of a reference such as `decisions.md, line 3: "the words" (first paragraph)`. */
export type SourceReference = {
  readonly file?: string;
  readonly place?: string;
  readonly quotations: readonly string[];
};

type TextRange = { start: number; end: number };

/** Any mark of a family closes any other, because languages and editors pair them differently. */
const QUOTATION_MARK_FAMILIES = ['"“”„‟«»＂「」『』〝〞″', "'‘’‚‛‹›´", '`'];
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const NO_SOURCE = /^([-–—]|none|keine|n\/a)?$/i;
const LEADING_QUOTED_TEXT = /^["“„«»'‘`]([^"“”«»'‘’`]+)["“”«»'‘’`]/;
const FILE_NAME = /^[^,;:#(]*?(?=\s+(?:line|zeile)|[,;:#(]|$)/i;
const SURROUNDING_PUNCTUATION = /^[\s,;:#(>–—-]+|[\s,;:()>–—-]+$/g;
/** A place that ends in a number, then the source's words without marks, as grep or a block quote gives them. */
const UNMARKED_QUOTATION = /^(.*?\d\)?)\s*(?::|>|\s[-–—]\s)\s*(?=.*\p{L})(.+)$/su;

/** Finds the top-level quotations in `text`, each with its marks. An unclosed one extends to the end. */
function findQuotationRanges(text: string): TextRange[] {
  const ranges: TextRange[] = [];
  let openFamily: string | undefined;
  let depth = 0;
  for (let index = 0; index < text.length; index += 1) {
    const family = QUOTATION_MARK_FAMILIES.find((marks) => marks.includes(text.charAt(index)));
    if (!family || (depth > 0 && family !== openFamily)) continue;
    const followsWord = WORD_CHARACTER.test(text.charAt(index - 1));
    const precedesWord = WORD_CHARACTER.test(text.charAt(index + 1));
    const lastRange = ranges.at(-1);
    const mayBeApostrophe = family.includes("'") && followsWord;
    if (mayBeApostrophe && precedesWord) continue;
    if (depth > 0) {
      depth += precedesWord && !followsWord ? 1 : -1;
      if (depth === 0 && lastRange) lastRange.end = index;
    } else if (lastRange && family === openFamily && !precedesWord && /\S/.test(text.charAt(index - 1))) {
      // The mark that seemed to close the last quotation was part of it, as in "a 5" pipe".
      lastRange.end = index;
    } else if (!mayBeApostrophe) {
      ranges.push({ start: index, end: text.length });
      openFamily = family;
      depth = 1;
    }
  }
  return ranges;
}

/** Splits the quotations off `text`, wherever they are in it. `place` is the first other text. */
export function parsePlaceReference(text: string): SourceReference {
  const ranges = findQuotationRanges(text);
  const unmarked = ranges.length === 0 ? UNMARKED_QUOTATION.exec(text) : null;
  const quotations = unmarked?.slice(2) ?? ranges.map(({ start, end }) => text.slice(start + 1, end));
  const otherTexts = [
    unmarked?.[1] ?? text.slice(0, ranges[0]?.start),
    text.slice((ranges.at(-1)?.end ?? text.length) + 1),
  ];
  return {
    place: otherTexts.map((part) => part.replace(SURROUNDING_PUNCTUATION, '')).find(Boolean),
    quotations: quotations.map((quotation) => quotation.trim()).filter(Boolean),
  };
}

function findLeadingSourceName(text: string, sourceNames: readonly string[]): string | undefined {
  const lowerCaseText = text.toLowerCase();
  const name = sourceNames.find(
    (candidate) => lowerCaseText.startsWith(candidate) && !/^[\w-]|^\.\w/.test(text.slice(candidate.length)),
  );
  return name && text.slice(0, name.length);
}

/** `sourceNames` are the lower-case file names that `reference` may start with, longest first. */
export function parseSourceReference(reference: string, sourceNames: readonly string[]): SourceReference {
  const text = reference
    .trim()
    .replace(LEADING_QUOTED_TEXT, (quoted, content: string) =>
      quoted.startsWith('`') || findLeadingSourceName(content, sourceNames) ? content : quoted,
    );
  const knownFile = findLeadingSourceName(text, sourceNames);
  const [firstRange] = findQuotationRanges(text);
  if (!knownFile && firstRange?.start === 0) {
    const { place: rest = '', quotations } = parsePlaceReference(text);
    return { ...parseSourceReference(rest, sourceNames), quotations };
  }
  const beforeQuotation = text.slice(0, firstRange?.start).trim();
  if (NO_SOURCE.test(beforeQuotation)) return { quotations: parsePlaceReference(text).quotations };
  const file = knownFile ?? FILE_NAME.exec(beforeQuotation)?.[0] ?? beforeQuotation;
  return { file: file.trim(), ...parsePlaceReference(text.slice(file.length)) };
}
