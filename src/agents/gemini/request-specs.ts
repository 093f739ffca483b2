import type { OtherOption, RequestChoice, RequestSpec } from '../contract';
import { createOptionChoice, createPlanRequest } from '../shared/request-builders';
import type { GeminiDialogDetails, GeminiQuestion } from './hooks';
import type { GeminiDialogOption } from './screen';

export type GeminiPlanFile = { readonly path: string; readonly text: string };

/** The content of one dialog. The Notification hook omits `plan` and `questions`, which come from the tool call. */
export type GeminiDialogSubject = {
  readonly details: GeminiDialogDetails;
  readonly plan?: GeminiPlanFile;
  readonly questions?: readonly GeminiQuestion[];
};

const PLAN_CHOICES: readonly RequestChoice[] = [
  { id: '1', label: 'Yes, automatically accept edits' },
  { id: '2', label: 'Yes, manually accept edits', isDefault: true },
];
const PLAN_FEEDBACK: OtherOption = { number: 3, label: 'Type your feedback', action: 'reject' };

/** A label on screen may be truncated to the pane's width. */
function isSameLabel(firstLabel: string, secondLabel: string): boolean {
  const [first, second] = [firstLabel.replace(/…$/, ''), secondLabel.replace(/…$/, '')];
  return first !== '' && second !== '' && (first.startsWith(second) || second.startsWith(first));
}

/** Whether the visible `options` match `choices`. A short pane shows only the first options, but every key works. */
export function areChoicesVisible(
  choices: readonly RequestChoice[],
  options: readonly GeminiDialogOption[],
): boolean {
  const matches = choices.flatMap(({ id, label }) =>
    options.filter(({ key }) => key === id).map((option) => isSameLabel(label, option.label)),
  );
  return matches.length > 0 && matches.every(Boolean);
}

function buildPermissionRequest(
  details: GeminiDialogDetails,
  options: readonly GeminiDialogOption[],
): RequestSpec {
  const { type, title, command, filePath, fileDiff, serverName, toolName, prompt, urls = [] } = details;
  const text =
    command ?? [serverName && `${serverName}: ${toolName}`, prompt, ...urls].filter(Boolean).join('\n');
  const spec = { kind: 'permission', title, text: text || title, format: 'text' } as const;
  // The hook omits an MCP tool's arguments and a sandbox expansion's scope, so those must be answered in the pane.
  const usableOptions = ['exec', 'edit', 'info'].includes(type) ? options : [];
  const choices: RequestChoice[] = [];
  const otherOptions: OtherOption[] = [];
  for (const { key, label } of usableOptions) {
    const number = Number(key);
    if (label.startsWith('Allow')) choices.push({ id: key, label, number });
    else otherOptions.push({ number, label, action: label.startsWith('No') ? 'reject' : 'pane' });
  }
  if (fileDiff !== undefined)
    return { ...spec, title: `Edit ${filePath}`, text: fileDiff, format: 'diff', choices, otherOptions };
  return { ...spec, title: type === 'exec' ? 'Run a command' : title, choices, otherOptions };
}

function formatQuestion({ question, options }: GeminiQuestion): string {
  const lines = options.map((option) => `- ${createOptionChoice(option).label}`);
  return [question, lines.join('\n')].filter(Boolean).join('\n\n');
}

/** A single key press can answer only one single-select question. */
function buildQuestionRequest(
  questions: readonly GeminiQuestion[],
  options: readonly GeminiDialogOption[],
): RequestSpec {
  const [first] = questions;
  const labels = first?.type === 'yesno' ? ['Yes', 'No'] : (first?.options.map(({ label }) => label) ?? []);
  const isSingleChoice = questions.length === 1 && !first?.multiSelect;
  const numberedChoices = labels.map((label, index) => ({ id: String(index + 1), label }));
  const choices = isSingleChoice && areChoicesVisible(numberedChoices, options) ? numberedChoices : [];
  const title = questions.length > 1 ? `${questions.length} questions` : (first?.question ?? 'A question');
  const text = questions.map(formatQuestion).join('\n\n');
  return { kind: 'question', title, text, format: 'markdown', choices, freeText: choices.length > 0 };
}

/** A choice's id is its key in the dialog. */
export function buildDialogRequest(
  { details, plan, questions }: GeminiDialogSubject,
  options: readonly GeminiDialogOption[],
): RequestSpec {
  if (plan)
    return areChoicesVisible(PLAN_CHOICES, options)
      ? createPlanRequest(plan.text, PLAN_CHOICES, [PLAN_FEEDBACK])
      : createPlanRequest(plan.text, []);
  return questions ? buildQuestionRequest(questions, options) : buildPermissionRequest(details, options);
}
