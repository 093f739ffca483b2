import { basename } from 'node:path';
import { UsageError } from '../../lib/errors';
import { parseClaimStatus, type RawResult } from './result-fields';
import { parseJsonResults } from './result-json';
import { parseListResults } from './result-list';
import { parsePlaceReference, parseSourceReference } from './source-reference';
import type { UnvalidatedResult } from './validate-result';

/** One validated result from a file. `location` identifies it in error messages. */
export type ImportedResult = UnvalidatedResult & {
  readonly claim: string;
  readonly label?: string;
  readonly location: string;
};

/** An object, a list that is not a checkbox, or a comment before either. */
const JSON_START = /^\s*(\{|\[(?![ x]\]\s+\S)|\/[/*])/i;
const FENCED_JSON = /^[ \t]*(```+|~~~+)\w*\s*^([ \t]*[[{][\s\S]*?)^[ \t]*\1/gm;

function createImportedResult(
  { fields, location }: RawResult,
  sourceNames: readonly string[],
): ImportedResult {
  const { id, claim = id, status: statusText = '', reason, label } = fields;
  const status = parseClaimStatus(statusText);
  if (!claim) throw new UsageError(`${location}: this result names no claim: add "claim" or "aussage".`);
  if (!status) {
    throw new UsageError(
      `${location}: the status ${JSON.stringify(statusText)} is not confirmed, refuted or open.`,
    );
  }
  if (!reason) throw new UsageError(`${location}: this result has no reason: add "reason" or "begruendung".`);

  // Each of these fields can contain a quotation, and none may go without a lookup.
  const references = [
    parsePlaceReference(fields.place ?? ''),
    parseSourceReference(fields.file ?? '', sourceNames),
    parseSourceReference(fields.source ?? '', sourceNames),
  ];
  const embeddedQuotations = references
    .flatMap(({ quotations }) => quotations)
    .sort((a, b) => b.length - a.length);
  const [quotation, ...otherQuotations] = [fields.quotation?.trim() || [], embeddedQuotations].flat();
  return {
    claim: claim.trim(),
    status,
    reason: reason.trim(),
    label: label?.trim() || undefined,
    file: references.find(({ file }) => file)?.file,
    place: references.find(({ place }) => place)?.place,
    quotation,
    otherQuotations,
    location,
  };
}

/** An agent's answer has its JSON in code fences, with prose around them that can hold further results. */
function parseMixedResults(fileName: string, text: string): RawResult[] {
  const jsonResults: RawResult[] = [];
  const prose = text.replace(FENCED_JSON, (block, _fence, json: string) => {
    jsonResults.push(...parseJsonResults(fileName, json));
    // Keeps the line numbers of the text after the block.
    return `#${block.replace(/[^\r\n]/g, '')}`;
  });
  const listResults = parseListResults(fileName, prose);
  const isOnlyProse =
    jsonResults.length > 0 &&
    !listResults.some(({ fields }) => fields.claim || parseClaimStatus(fields.status ?? ''));
  return isOnlyProse ? jsonResults : [...jsonResults, ...listResults];
}

/** Parses results from JSON or a plain list, in English or German. Throws if any one of them is invalid. */
export function parseResultFile(
  fileName: string,
  text: string,
  sources: readonly string[],
): ImportedResult[] {
  const results = JSON_START.test(text)
    ? parseJsonResults(fileName, text)
    : parseMixedResults(fileName, text);
  if (results.length === 0)
    throw new UsageError(
      `${fileName} holds no results: each needs a claim, a status, a source and a reason.`,
    );
  const sourceNames = sources
    .flatMap((source) => [source, basename(source)])
    .map((source) => source.toLowerCase())
    .sort((a, b) => b.length - a.length);
  return results.map((result) => createImportedResult(result, sourceNames));
}
