import { stripVTControlCharacters } from 'node:util';

const HEADING = /^#+(\s|$)/;
const BULLET = /^(?:[-*+•]\s+)?(?:\[[ x]\]\s+)?/i;
const ITEM_NUMBER = /^(\d+)[.)]\s+(?:\[[ x]\]\s+)?/i;

/** German writes an ordinal as a number and a period, which looks like an item number: `1. Mai`, `2. Platz`. */
const ORDINAL =
  /^\d+\.\s+(?:jan(?:uary?)?|jänner|feb(?:ruary?)?|märz?|maerz|march|apr(?:il)?|ma[iy]|jun[ie]?|jul[iy]?|aug(?:ust)?|sept?(?:ember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|\d+\.\s*\d{2,4}|advent|auflage|bundesliga|etage|fc|halbjahr|klasse|liga|og|platz|preis|quartal|runde|semester|stock|tag|woche)(?![\p{L}\p{N}])/iu;

/** Removes the escape sequences and NUL padding that text copied from a terminal or an export can contain. */
export function stripTerminalArtifacts(text: string): string {
  return stripVTControlCharacters(text).replaceAll('\0', '');
}

export function splitInputLines(text: string): string[] {
  return stripTerminalArtifacts(text).split(/\r\n?|\n/);
}

/** Whether the leading numbers of `lines` only count them: each is 1, the previous one plus 1, or the line's position. */
function isNumberedList(lines: readonly string[]): boolean {
  let previousNumber = 0;
  const isSequence = lines.every((line, index) => {
    const digits = ITEM_NUMBER.exec(line)?.[1];
    if (digits === undefined) return true;
    const isExpected = [1, previousNumber + 1, index + 1].includes(Number(digits));
    previousNumber = Number(digits);
    return isExpected;
  });
  const textsWithoutNumbers = new Set(lines.map((line) => line.replace(ITEM_NUMBER, '')));
  return lines.length > 1 && isSequence && textsWithoutNumbers.size === new Set(lines).size;
}

/**
 * Parses one claim from each line, without blank lines, `#` headings and list markers. A leading number is removed
 * only if it numbers the list, because a marker that stays is harmless and a number that is lost changes the claim.
 */
export function parseClaimList(text: string): string[] {
  const lines = splitInputLines(text)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !HEADING.test(line));
  const isNumbered = isNumberedList(lines);
  return lines.map((line) =>
    isNumbered && ITEM_NUMBER.test(line) && !ORDINAL.test(line.normalize())
      ? line.replace(ITEM_NUMBER, '')
      : line.replace(BULLET, ''),
  );
}

/** Formats `claims` so that `parseClaimList` returns each with its leading number or `#`. */
export function formatClaimList(claims: readonly string[]): string {
  return claims.flatMap((claim) => (claim.trim() === '' ? [] : `- ${claim}`)).join('\n');
}
