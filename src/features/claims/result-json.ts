import { describeError, UsageError } from '../../lib/errors';
import type { ClaimStatus } from './claim';
import { stripTerminalArtifacts } from './claim-list';
import {
  isClaimId,
  parseClaimStatus,
  parseFieldName,
  type RawResult,
  type ResultFields,
} from './result-fields';

/** The keys of lists that describe the run. Any other list must hold only results. */
const METADATA_LIST_KEY = /^(sources|files|quellen|dateien)$/i;

/** Inside a result, such a list holds its source. */
const SOURCE_LIST_KEY = /^(sources|quellen)$/i;

/** A string with its colon if it is a key, or a brace. */
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g;

/** What a JSON value inherits from the objects and lists that contain it. */
type JsonScope = {
  readonly location: string;
  readonly label?: string;
  /** From a key such as `"refuted"`. */
  readonly status?: ClaimStatus;
  /** From a key such as `"c2"`. */
  readonly id?: string;
  /** Inside a result or a metadata list, a value that is not a result is ignored. */
  readonly allowsMetadata: boolean;
};

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** `JSON.parse` keeps only the last value of a repeated key. */
function rejectDuplicateKeys(fileName: string, json: string): void {
  const keySets: Set<string>[] = [];
  for (const [token, key = '', colon] of json.matchAll(JSON_TOKEN)) {
    if (token === '{') keySets.push(new Set());
    else if (token === '}') keySets.pop();
    else if (colon && keySets.at(-1)?.has(key))
      throw new UsageError(`${fileName}: the key ${key} occurs twice in one object: merge or remove one.`);
    else if (colon) keySets.at(-1)?.add(key);
  }
}

function readFields(object: object, location: string, isSource = false): ResultFields {
  const fields: ResultFields = {};
  // `text` is read last, because it is only a fallback for `claim`.
  const entries = Object.entries(object).toSorted(([a], [b]) => Number(a === 'text') - Number(b === 'text'));
  for (const [key, rawValue] of entries) {
    const name =
      isSource && /^text$/i.test(key) ? 'quotation' : parseFieldName(key.replace(SOURCE_LIST_KEY, 'source'));
    const value = Array.isArray(rawValue) && rawValue.length <= 1 ? rawValue[0] : rawValue;
    if (!name || value === undefined || value === null || value === '') continue;
    if (isSource && !['file', 'place', 'quotation'].includes(name)) continue;
    if (isObject(value) && (name !== 'source' || Array.isArray(value)))
      throw new UsageError(`${location}: "${key}" must be one text, not a list or an object.`);
    const newFields = isObject(value)
      ? readFields(value, location, true)
      : { [name]: stripTerminalArtifacts(String(value)).trim() };
    for (const [newName, text] of Object.entries(newFields) as [keyof ResultFields, string][]) {
      const isFallback = newName === 'place' || (newName === 'claim' && key === 'text');
      if (!isFallback && (fields[newName] ?? text) !== text)
        throw new UsageError(`${location}: "${key}" gives a second ${newName}: keep one.`);
      fields[newName] ??= text;
    }
  }
  return fields;
}

function collectFromList(items: readonly unknown[], scope: JsonScope): RawResult[] {
  return items.flatMap((item, index) => {
    const location = `${scope.location}, result ${index + 1}`;
    const results = collectResults(item, { ...scope, location });
    if (
      results.length > 0 ||
      scope.allowsMetadata ||
      (isObject(item) && Object.values(item).some(Array.isArray))
    )
      return results;
    throw new UsageError(`${location}: this is not a result: each needs a claim, a status and a reason.`);
  });
}

/** Whether an entry gives a verdict in a form that cannot be read, such as `"c2": "no"` or `"verdict": "refuted"`. */
function isAbbreviatedResult(key: string, text: string, { status, allowsMetadata }: JsonScope): boolean {
  if (isClaimId(key) || (parseClaimStatus(key) && text !== '')) return true;
  if (allowsMetadata || parseFieldName(key)) return false;
  // Under a status, a key of several words is a claim.
  return Boolean(parseClaimStatus(text) || (status && /\s/.test(key)));
}

function collectFromObject(object: object, scope: JsonScope): RawResult[] {
  const entries = Object.entries(object);
  const findText = (name: string): string | undefined =>
    entries.find(([key, value]) => parseFieldName(key) === name && typeof value === 'string')?.[1];
  const ownStatus = parseClaimStatus(findText('status') ?? '');
  const hasClaim = entries.some(([key]) => ['claim', 'id'].includes(parseFieldName(key) ?? ''));
  // A claim with an unknown status is a result too, so that it is refused and not skipped as metadata.
  const isResult =
    (findText('claim') && findText('status')) ||
    ((hasClaim || scope.id) && (ownStatus || (scope.status && findText('reason'))));
  const label = findText('label') ?? scope.label;

  const nestedResults = entries.flatMap(([key, value]) => {
    const status = parseClaimStatus(key);
    const location = `${scope.location}, ${JSON.stringify(key)}`;
    if (typeof value === 'string' && !isResult && isAbbreviatedResult(key, value, scope))
      throw new UsageError(`${location}: this is not a result: each needs a claim, a status and a reason.`);
    return collectResults(value, {
      location,
      label,
      status: status ?? (isResult ? undefined : (ownStatus ?? scope.status)),
      id: isClaimId(key) ? key : undefined,
      allowsMetadata:
        !status &&
        Boolean(scope.allowsMetadata || isResult || parseFieldName(key) || METADATA_LIST_KEY.test(key)),
    });
  });

  const isIncompleteResult =
    nestedResults.length === 0 &&
    (ownStatus || findText('reason') || findText('claim')) &&
    !scope.allowsMetadata;
  if (!isResult && !isIncompleteResult) return nestedResults;
  if (ownStatus && scope.status && ownStatus !== scope.status)
    throw new UsageError(
      `${scope.location}: its status is ${ownStatus}, but it is listed as ${scope.status}.`,
    );
  const fields = { label, id: scope.id, status: scope.status, ...readFields(object, scope.location) };
  return [{ fields, location: scope.location }, ...nestedResults];
}

function collectResults(value: unknown, scope: JsonScope): RawResult[] {
  if (Array.isArray(value)) return collectFromList(value, scope);
  return isObject(value) ? collectFromObject(value, scope) : [];
}

/** Returns every result in `json`, at any depth. Throws for anything that may be a result and cannot be read as one. */
export function parseJsonResults(fileName: string, json: string): RawResult[] {
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch (error) {
    throw new UsageError(
      `${fileName} is not valid JSON: ${describeError(error)}. Remove any comment or trailing comma.`,
    );
  }
  rejectDuplicateKeys(fileName, json);
  return collectResults(data, { location: fileName, allowsMetadata: false });
}
