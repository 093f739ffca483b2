import type { ClaimStatus } from './claim';

const FIELD_ALIASES = {
  claim: ['claim', 'text', 'aussage'],
  id: ['id'],
  status: ['status'],
  source: ['source', 'quelle'],
  file: ['file', 'datei'],
  place: ['place', 'line', 'lines', 'stelle', 'fundstelle', 'zeile'],
  quotation: ['quotation', 'quotations', 'quote', 'quotes', 'excerpt', 'zitat', 'zitate'],
  reason: ['reason', 'begruendung'],
  label: ['label'],
} as const;

const STATUS_ALIASES: Readonly<Record<ClaimStatus, readonly string[]>> = {
  confirmed: ['confirmed', 'bestaetigt'],
  refuted: ['refuted', 'widerlegt'],
  open: ['open', 'offen'],
};

export type ResultFieldName = keyof typeof FIELD_ALIASES;
export type ResultFields = Partial<Record<ResultFieldName, string>>;

/** One result's fields before validation. `location` identifies it in error messages. */
export type RawResult = { readonly fields: ResultFields; readonly location: string };

function resolveAlias<Name extends string>(
  aliases: Readonly<Record<Name, readonly string[]>>,
  text: string,
): Name | undefined {
  const word = text
    .normalize()
    .toLowerCase()
    .replace('ä', 'ae')
    .replace('ü', 'ue')
    .replace(/[^\p{L}\p{N}]/gu, '');
  return (Object.keys(aliases) as Name[]).find((name) => aliases[name].includes(word));
}

export function parseFieldName(text: string): ResultFieldName | undefined {
  return resolveAlias(FIELD_ALIASES, text);
}

export function parseClaimStatus(text: string): ClaimStatus | undefined {
  return resolveAlias(STATUS_ALIASES, text);
}

/** Whether `text` has the form of a claim's id: `c3` or `3`. */
export function isClaimId(text: string): boolean {
  return /^c?\d+$/i.test(text);
}
