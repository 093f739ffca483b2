// Maps the options that a Claude Code dialog shows to the permission updates that a hook applies for them.
import * as z from 'zod';
import type { OtherOption, RequestChoice, RequestSpec } from '../contract';
import type { ClaudeDialogOption } from './dialog-options';
import { getModeLabel } from './screen';

/** A choice and the `updatedPermissions` that apply it. */
type Approval = Omit<RequestChoice, 'number'> & { readonly updates: readonly unknown[] };

export type ApprovalOptions = Pick<RequestSpec, 'choices' | 'otherOptions'> & {
  getUpdates(choiceId: string | undefined): readonly unknown[];
};

/** Anchored at the start, because the rest of a label can quote the model's command. */
const MODE_PATTERNS = Object.entries({
  default: /^Yes, manually approve edits/,
  acceptEdits: /^Yes, auto-accept edits/,
  auto: /^Yes, and (?:use|switch to) auto mode/,
  bypassPermissions: /^Yes, and (?:switch to )?bypass permissions/i,
});
const ACCEPT_EDITS_LABEL = /^Yes, (?:and switch to accept edits|allow all edits)/;
const REJECT_LABEL = /^(?:No(?:,|$)|Tell Claude)/;

const Suggestion = z.object({
  destination: z.string().optional(),
  mode: z.string().optional(),
  directories: z.array(z.string()).default([]),
  rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })).default([]),
});

export function createModeUpdate(mode: string): object {
  return { type: 'setMode', mode, destination: 'session' };
}

function findModeApproval(label: string): Approval | undefined {
  const [mode] = MODE_PATTERNS.find(([, pattern]) => pattern.test(label)) ?? [];
  return mode ? { id: mode, label, updates: [createModeUpdate(mode)] } : undefined;
}

function describeSuggestion(suggestion: unknown): string {
  const { mode, directories, rules, destination } = Suggestion.parse(suggestion);
  const allowed = [
    ...directories,
    ...rules.map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName)),
  ];
  const grant = mode ? `switch to ${getModeLabel(mode) ?? mode}` : `allow ${allowed.join(', ')}`;
  return `${grant} ${destination === 'session' ? 'for this session' : 'from now on'}`;
}

/** The label lists everything that `updates` grant, which the pane's own label may abbreviate. */
function createPersistentApproval(updates: readonly unknown[]): Approval | undefined {
  if (updates.length === 0) return undefined;
  return { id: 'always', label: `Yes, and ${updates.map(describeSuggestion).join(', and ')}`, updates };
}

/** `minimalApproval` grants the least. It is always offered, under the number 0 if it is scrolled out of the dialog. */
function buildOptions(
  minimalApproval: Approval,
  dialogOptions: readonly ClaudeDialogOption[],
  findApproval: (label: string) => Approval | undefined,
): ApprovalOptions {
  const approvals: (Approval & RequestChoice)[] = [];
  const otherOptions: OtherOption[] = [];
  for (const { number, label } of dialogOptions) {
    const approval = findApproval(label);
    if (approval && !approvals.some(({ id }) => id === approval.id)) approvals.push({ ...approval, number });
    else otherOptions.push({ number, label, action: REJECT_LABEL.test(label) ? 'reject' : 'pane' });
  }
  if (!approvals.some(({ id }) => id === minimalApproval.id))
    approvals.push({ ...minimalApproval, number: 0 });
  return {
    choices: approvals.map(({ updates, ...choice }) =>
      choice.id === minimalApproval.id ? { ...choice, isDefault: true } : choice,
    ),
    otherOptions,
    getUpdates: (choiceId) => (approvals.find(({ id }) => id === choiceId) ?? minimalApproval).updates,
  };
}

export function buildPlanOptions(dialogOptions: readonly ClaudeDialogOption[] = []): ApprovalOptions {
  const minimalApproval = {
    id: 'default',
    label: 'Yes, manually approve edits',
    updates: [createModeUpdate('default')],
  };
  return buildOptions(minimalApproval, dialogOptions, findModeApproval);
}

/** `dialogOptions` is undefined for a subagent's request, for which the pane shows no dialog. */
export function buildPermissionOptions(
  suggestions: readonly unknown[],
  dialogOptions: readonly ClaudeDialogOption[] | undefined,
): ApprovalOptions {
  const once = { id: 'once', label: 'Yes, once', updates: [] };
  // Claude Code also suggests a mode change beside a rule, which the rule's option does not apply.
  const rules = suggestions.filter((suggestion) => !Suggestion.parse(suggestion).mode);
  if (!dialogOptions) {
    const approvals = [once, createPersistentApproval(rules.length > 0 ? rules : suggestions) ?? []].flat();
    const numbered = approvals.map(({ label }, index) => ({ number: index + 1, label }));
    return buildOptions(once, numbered, (label) => approvals.find((approval) => approval.label === label));
  }
  return buildOptions(once, dialogOptions, (label) => {
    if (label === 'Yes') return once;
    if (!label.startsWith('Yes, ')) return undefined;
    return (
      findModeApproval(label) ??
      createPersistentApproval(ACCEPT_EDITS_LABEL.test(label) ? suggestions : rules)
    );
  });
}
