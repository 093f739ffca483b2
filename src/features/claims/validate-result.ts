import {
  type Citation,
  type ClaimResult,
  type ClaimStatus,
  formatLineRange,
  type SourceLineRange,
  type SourceState,
} from './claim';
import {
  type IndexedText,
  locateQuotation,
  MIN_QUOTATION_LENGTH,
  normalizeQuotation,
  parseLineRange,
} from './quotation';

/** What a checker submits for one claim, before validation. */
export type UnvalidatedResult = {
  readonly status: ClaimStatus;
  readonly file?: string;
  readonly place?: string;
  readonly quotation?: string;
  /** Further quotations in an imported result. Each must be in a source, and none is stored. */
  readonly otherQuotations?: readonly string[];
  readonly reason: string;
};

export type ValidationContext = {
  readonly state: SourceState;
  getText(hash: string): IndexedText;
  /** True for imported results, which may cite a place without a quotation. */
  readonly acceptsUnchecked: boolean;
};

export type ResultValidation =
  | { readonly accepted: Pick<ClaimResult, 'status' | 'source' | 'gap' | 'reason'> }
  | { readonly rejectionReason: string; readonly isQuotationMissing?: boolean };

/**
 * Resolves `path` to a source's name: by equality, as a longer path that ends in the name, or as a unique suffix of
 * one.
 */
export function resolveSourceName(state: SourceState, path: string): string | undefined {
  const names = Object.keys(state.files);
  const relativePath = path.trim().replace(/^\.\//, '');
  if (names.includes(relativePath)) return relativePath;
  const [containedName] = names
    .filter((name) => relativePath.endsWith(`/${name}`))
    .sort((a, b) => b.length - a.length);
  const suffixMatches = names.filter((name) =>
    `/${name}`.toLowerCase().endsWith(`/${relativePath.toLowerCase()}`),
  );
  return containedName ?? (suffixMatches.length === 1 ? suffixMatches[0] : undefined);
}

function rangesOverlap(a: SourceLineRange, b: SourceLineRange): boolean {
  return a.first <= b.last && b.first <= a.last;
}

type QuotationMatch = { readonly file: string; readonly lines: SourceLineRange };

function findMatches(
  files: readonly string[],
  quotation: string,
  { state, getText }: ValidationContext,
): QuotationMatch[] {
  return files.flatMap((file) => {
    const hash = state.files[file]?.hash;
    return hash ? locateQuotation(getText(hash), quotation).map((lines) => ({ file, lines })) : [];
  });
}

/** An unreadable source is no evidence either way, so the result is `open` whatever status the checker gave. */
function acceptAsUnreadable(
  { status, reason }: UnvalidatedResult,
  file: string,
  cause: string,
): ResultValidation {
  const storedReason =
    status === 'open' ? reason : `The checker said ${status}, which nothing readable backs: ${reason}`;
  return { accepted: { status: 'open', gap: { file, cause }, reason: storedReason } };
}

function validateQuotation(
  result: UnvalidatedResult,
  file: string | undefined,
  quotation: string,
  context: ValidationContext,
): ResultValidation {
  const { status, reason, place = '', otherQuotations = [] } = result;
  if (normalizeQuotation(quotation).length < MIN_QUOTATION_LENGTH)
    return { rejectionReason: 'The quotation is too short to show anything.' };
  const missingQuotation = otherQuotations.find(
    (other) =>
      normalizeQuotation(other).length >= MIN_QUOTATION_LENGTH &&
      findMatches(Object.keys(context.state.files), other, context).length === 0,
  );
  if (missingQuotation) {
    return {
      rejectionReason: `The quotation ${JSON.stringify(missingQuotation)} is not in any source at label ${context.state.label}: copy its exact words.`,
      isQuotationMissing: true,
    };
  }
  const citedFileMatches = findMatches(file ? [file] : [], quotation, context);
  const matches =
    citedFileMatches.length > 0
      ? citedFileMatches
      : findMatches(Object.keys(context.state.files), quotation, context);
  const citedLines = parseLineRange(place);
  const citedPlaceMatch = citedFileMatches.find(
    ({ lines }) => citedLines && rangesOverlap(lines, citedLines),
  );
  const match = citedPlaceMatch ?? (matches.length === 1 ? matches[0] : undefined);
  if (match) {
    const lookup = citedFileMatches.length > 0 && (citedPlaceMatch || !citedLines) ? 'found' : 'corrected';
    const source: Citation = { ...match, place: formatLineRange(match.lines), quotation, lookup };
    return { accepted: { status, source, reason } };
  }
  if (matches.length > 1) {
    const places = matches.slice(0, 5).map((found) => `${found.file} ${formatLineRange(found.lines)}`);
    return {
      rejectionReason: `The quotation stands in ${matches.length} places (${places.join(', ')}): name the line, or quote more.`,
    };
  }
  if (!file && result.file) return acceptAsUnreadable(result, result.file, 'not one of the sources');
  const searchScope = file ?? 'any source';
  return {
    rejectionReason: `The quotation is not in ${searchScope} at label ${context.state.label}: copy its exact words.`,
    isQuotationMissing: true,
  };
}

/** Validates `result` against the snapshot `context.state`. */
export function validateResult(result: UnvalidatedResult, context: ValidationContext): ResultValidation {
  const { status, reason, place, quotation } = result;
  const file = result.file ? resolveSourceName(context.state, result.file) : undefined;
  const gap = file && context.state.files[file]?.gap;
  if (file && gap) return acceptAsUnreadable(result, file, gap);
  if (quotation?.trim()) return validateQuotation(result, file, quotation, context);
  if (result.file && !file) return acceptAsUnreadable(result, result.file, 'not one of the sources');
  if (file && (status === 'open' || (context.acceptsUnchecked && place))) {
    const source: Citation = {
      file,
      place: place ?? '',
      lines: parseLineRange(place ?? ''),
      lookup: 'unchecked',
    };
    return { accepted: { status, source, reason } };
  }
  if (status === 'open') return { accepted: { status, reason } };
  const requiredFields = context.acceptsUnchecked
    ? 'a file, with a place or a quotation'
    : 'a file, a place and a quotation';
  return { rejectionReason: `A ${status} claim needs its source: ${requiredFields}.` };
}
