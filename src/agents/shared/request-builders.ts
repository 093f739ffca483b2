import { createPatch, FILE_HEADERS_ONLY } from 'diff';
import type { RequestChoice, RequestSpec } from '../contract';

/** A plan's title is its first line of text. */
export function createPlanRequest(
  text: string,
  choices: readonly RequestChoice[],
  otherOptions?: RequestSpec['otherOptions'],
): RequestSpec {
  const title = /^[#\s]*(.*)/.exec(text)?.[1]?.slice(0, 200) || 'Plan';
  return { kind: 'plan', title, text, format: 'markdown', choices, ...(otherOptions && { otherOptions }) };
}

/** The option's `label` is the choice id, because the agent expects it as the answer. */
export function createOptionChoice({
  label,
  description,
}: {
  label: string;
  description?: string;
}): RequestChoice {
  return { id: label, label: description ? `${label}: ${description}` : label };
}

/** Formats an edit for a request in the `diff` format. */
export function createFileDiff(path: string, before: string, after: string): string {
  return createPatch(path, before, after, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY });
}
