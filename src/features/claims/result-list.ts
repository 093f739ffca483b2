import { UsageError } from '../../lib/errors';
import { splitInputLines } from './claim-list';
import { parseClaimStatus, parseFieldName, type RawResult, type ResultFieldName } from './result-fields';

const LIST_MARKER = /^\s*(?:[-*+•]\s+|\d+[.)]\s+)?(?:\[[ x]\]\s+)?/i;
const FIELD = /^\**([\p{L}\p{M}]+)\**\s*:\**\s*(.*)$/su;
const FIELD_SEPARATOR = /(\s*[|;]\s*)/;
const FENCE = /^\s*(```|~~~)/;
const SECTION_BREAK = /^\s*(#+(\s|$)|---)/;
/** The start of a line that continues a source after a blank line: an indent, a block quote or a quotation mark. */
const QUOTATION_START = /^[\s>"“„«»'‘‚`]/;
const SOURCE_FIELDS: readonly (ResultFieldName | undefined)[] = ['source', 'file', 'place', 'quotation'];

function getFieldName(segment: string): ResultFieldName | undefined {
  return parseFieldName(FIELD.exec(segment)?.[1] ?? '');
}

/** Whether `line` gives a status in JSON or in a table row, which this parser would otherwise skip. */
function hasUnreadableStatus(line: string): boolean {
  const jsonStatus = /"status"\s*:\s*"([^"]*)"/i.exec(line)?.[1];
  const cells = line.trimStart().startsWith('|') ? line.split('|') : [];
  return [jsonStatus ?? '', ...cells].some(parseClaimStatus);
}

/** Parses `field: value` lines, or several on one line with `|` or `;` between. A repeated field starts the next result. */
export function parseListResults(fileName: string, text: string): RawResult[] {
  const results: RawResult[] = [];
  let openField: ResultFieldName | undefined;
  let isAfterBlankLine = false;
  let fenceContent: 'quotation' | 'results' | undefined;

  function appendToOpenField(continuation: string): void {
    const fields = results.at(-1)?.fields;
    if (fields && openField) fields[openField] += continuation;
  }

  function readFence(): void {
    const opensQuotation = !fenceContent && SOURCE_FIELDS.includes(openField);
    if (opensQuotation || fenceContent === 'quotation') appendToOpenField(opensQuotation ? ' "' : '"');
    if (!opensQuotation) openField = undefined;
    fenceContent = opensQuotation ? 'quotation' : fenceContent ? undefined : 'results';
  }

  function readLine(line: string, location: string): void {
    if (hasUnreadableStatus(line))
      throw new UsageError(
        `${location}: write this result as "field: value" lines, or as JSON in a code fence.`,
      );
    const withoutMarker = line.replace(LIST_MARKER, '');
    // On a continuation line, a leading number or dash belongs to the value.
    const segments = (getFieldName(withoutMarker) ? withoutMarker : line).trim().split(FIELD_SEPARATOR);
    for (const [index, segment] of segments.entries()) {
      const isSeparator = index % 2 === 1;
      const name = isSeparator ? undefined : getFieldName(segment);
      if (name) {
        if (results.length === 0 || results.at(-1)?.fields[name]) results.push({ fields: {}, location });
        Object.assign(results.at(-1)?.fields ?? {}, { [name]: FIELD.exec(segment)?.[2] });
        openField = name;
      } else if (!isSeparator || !getFieldName(segments[index + 1] ?? '')) {
        appendToOpenField(index === 0 ? ` ${segment}` : segment);
      }
    }
  }

  for (const [index, line] of splitInputLines(text).entries()) {
    const isBlank = line.trim() === '';
    // A fence after a source can also hold the next results.
    if (fenceContent === 'quotation' && getFieldName(line.replace(LIST_MARKER, ''))) fenceContent = 'results';
    if (FENCE.test(line)) readFence();
    else if (fenceContent === 'quotation') appendToOpenField(` ${line}`);
    else if (SECTION_BREAK.test(line)) openField = undefined;
    else if (!isBlank) {
      if (isAfterBlankLine && !QUOTATION_START.test(line)) openField = undefined;
      readLine(line, `${fileName}:${index + 1}`);
    }
    isAfterBlankLine = isBlank;
  }

  // A label that precedes all other fields, and is the only one, is a header for the whole list.
  const [firstResult, ...otherResults] = results;
  const isLabelFirst = Object.keys(firstResult?.fields ?? {})[0] === 'label';
  if (isLabelFirst && !otherResults.some(({ fields }) => fields.label))
    for (const { fields } of otherResults) fields.label = firstResult?.fields.label;
  return results;
}
