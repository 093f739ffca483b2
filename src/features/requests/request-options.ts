import type { OtherOption, RequestChoice, RequestSpec } from '../../agents/contract';

/** One row of a request's list. */
export type RequestOption =
  | { readonly action: 'approve'; readonly number: number; readonly label: string; readonly id: string }
  | OtherOption;

/** Every option under the number that the asker's own dialog gives it, in that order. */
export function listOptions({
  choices,
  otherOptions = [],
}: Pick<RequestSpec, 'choices' | 'otherOptions'>): RequestOption[] {
  const approvals = choices.map(
    ({ id, label, number }, index): RequestOption => ({
      action: 'approve',
      id,
      label,
      number: number ?? index + 1,
    }),
  );
  return [...approvals, ...otherOptions].sort((a, b) => a.number - b.number);
}

/** The choice that grants the least, which `y` picks. */
export function getDefaultChoice(choices: readonly RequestChoice[]): RequestChoice | undefined {
  return choices.find(({ isDefault }) => isDefault) ?? choices[0];
}
