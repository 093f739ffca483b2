import fuzzysort from 'fuzzysort';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  type SchemaOptions,
  visit,
} from 'yaml';
import * as z from 'zod';
import { UsageError } from '../errors';

export type YamlPath = readonly PropertyKey[];

/** A validated file. `createError` locates an error that the caller finds beyond the schema. */
export type YamlFile<Value> = {
  readonly value: Value;
  createError(path: YamlPath, message: string): UsageError;
};

/** Far above the size of any handwritten file. */
const MAX_BYTES = 1_000_000;

/** The candidate that the misspelled `word` most likely means. */
export function findClosestMatch(word: string, candidates: readonly string[]): string | undefined {
  const sortLetters = (text: string): string => [...text.toLowerCase()].sort().join('');
  // `word` and each single-letter deletion of it cover a missing, an extra and a wrong letter.
  const variants = [word, ...[...word].map((_, index) => word.slice(0, index) + word.slice(index + 1))];
  const matches = variants
    .filter((variant) => variant.length > 1)
    .flatMap((variant) => fuzzysort.go(variant, candidates, { limit: 1, threshold: 0.3 }));
  return candidates.find((candidate) => sortLetters(candidate) === sortLetters(word)) ?? matches[0]?.target;
}

/** The source offset of the longest existing prefix of `path`: that of its key, or of its value if scalar. */
function findSourceOffset(document: Document, path: YamlPath, { atKey = false } = {}): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = document.getIn(path, true);
  const key = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === path.at(-1))?.key
    : undefined;
  const locatedNode = isScalar(node) && !atKey ? node : (key ?? node);
  return (
    (isNode(locatedNode) ? locatedNode.range?.[0] : undefined) ??
    findSourceOffset(document, path.slice(0, -1))
  );
}

/** Every key that `schema` declares, at any depth. */
function listSchemaKeys(schema: z.ZodType): string[] {
  const keys: string[] = [];
  JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), (key, value) => {
    if (key === 'properties') keys.push(...Object.keys(value));
    return value;
  });
  return keys;
}

/** Parses and validates handwritten YAML. An error names the file, line and column, and the fix if known. */
export function parseYaml<Schema extends z.ZodType>(
  fileName: string,
  bytes: Uint8Array,
  schema: Schema,
  options: SchemaOptions = {},
): YamlFile<z.output<Schema>> {
  if (bytes.length > MAX_BYTES) throw new UsageError(`${fileName} is over ${MAX_BYTES / 1e6} MB.`);
  const lineCounter = new LineCounter();
  const text = new TextDecoder().decode(bytes);
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, ...options });
  const createErrorAtOffset = (offset: number, message: string): UsageError => {
    const { line, col } = lineCounter.linePos(offset);
    return new UsageError(`${fileName}:${line}:${col}: ${message}`);
  };
  const createError = (path: YamlPath, message: string): UsageError =>
    createErrorAtOffset(
      findSourceOffset(document, path),
      path.length > 0 ? `${path.join('.')}: ${message}` : message,
    );

  const invalidByteOffset = text.search(/[\0\ufffd]/);
  if (invalidByteOffset >= 0)
    throw createErrorAtOffset(invalidByteOffset, 'this is not UTF-8 text: save the file as UTF-8.');
  const [syntaxError] = document.errors;
  // Text copied from a web page often has no-break spaces, which the parser reports at another position.
  const noBreakSpaceOffset = text.search(/(?<=[:\n ])\u00a0/);
  if (syntaxError && noBreakSpaceOffset >= 0)
    throw createErrorAtOffset(noBreakSpaceOffset, 'this is a no-break space: type a plain one.');
  if (syntaxError) throw createErrorAtOffset(syntaxError.pos[0], `${syntaxError.message}.`);
  visit(document, {
    Scalar(_key, { type, value, range, source = '' }) {
      if (typeof value === 'number' && /^[1-9]\d{0,2}\.000$/.test(source))
        throw createErrorAtOffset(
          range?.[0] ?? 0,
          `${source} could mean ${value} or ${value * 1000}: write one of those.`,
        );
      // As in `prompt: Fix #12`.
      const end = range?.[1] ?? 0;
      const trailingComment =
        type === 'PLAIN' && typeof value === 'string' && /^ #\d.*/.exec(text.slice(end))?.[0];
      if (trailingComment)
        throw createErrorAtOffset(
          end + 1,
          `YAML takes "${trailingComment.trim()}" for a comment: put the text in quotes.`,
        );
    },
  });
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    throw createErrorAtOffset(0, `${(error as Error).message}.`);
  }
  const parsed = schema.safeParse(data);
  if (parsed.success) return { value: parsed.data, createError };

  // A misspelled key also causes a missing-key issue, so unknown keys are reported first.
  const { issues } = parsed.error;
  const unknownKeyIssue = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (!unknownKeyIssue) throw createError(issues[0]?.path ?? [], `${issues[0]?.message}.`);
  const [key = ''] = unknownKeyIssue.keys;
  const suggestedKey = findClosestMatch(
    key,
    listSchemaKeys(schema).filter((known) => known !== key),
  );
  const fix = suggestedKey ? `Did you mean "${suggestedKey}"?` : 'Remove it, or check its indentation.';
  throw createErrorAtOffset(
    findSourceOffset(document, [...unknownKeyIssue.path, key], { atKey: true }),
    `"${key}" is not a setting here. ${fix}`,
  );
}
