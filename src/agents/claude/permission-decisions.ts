import * as z from 'zod';
import type { RequestAnswer, RequestSpec } from '../contract';
import { createFileDiff, createOptionChoice, createPlanRequest } from '../shared/request-builders';
import { buildPermissionOptions, buildPlanOptions } from './approval-options';
import type { ClaudeDialogOption } from './dialog-options';
import type { ClaudeHook } from './hooks';

/** Creates a request from `spec`, and resolves to the user's answer. */
export type AnswerProvider = (spec: RequestSpec) => Promise<RequestAnswer>;

/** Undefined if the pane shows no dialog for the request. */
type DialogOptions = readonly ClaudeDialogOption[] | undefined;

type PermissionDecision =
  | { behavior: 'allow'; updatedInput?: object; updatedPermissions?: readonly unknown[] }
  | { behavior: 'deny'; message: string };

const QuestionList = z.array(
  z.object({
    question: z.string(),
    multiSelect: z.boolean().optional(),
    options: z
      .array(
        z.object({ label: z.string(), description: z.string().optional(), preview: z.string().optional() }),
      )
      .default([]),
  }),
);

const WriteInput = z.object({ file_path: z.string(), content: z.string() });
const EditInput = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

function createDenial(
  outcome: string,
  answer: Exclude<RequestAnswer, { verdict: 'approve' }>,
): PermissionDecision {
  // Claude Code labels a denial as an error, so the first line says that this one is not.
  if (answer.verdict === 'forward')
    return { behavior: 'deny', message: `✓ No error: plan approved and forwarded.\n${answer.note}` };
  const note = answer.verdict === 'reply' ? answer.text : answer.note;
  return {
    behavior: 'deny',
    message: `The user ${outcome}. ${note ? `They said: ${note}` : 'Stop, and wait for them.'}`,
  };
}

async function decidePlan(
  { tool_input }: ClaudeHook,
  requestAnswer: AnswerProvider,
  dialogOptions: DialogOptions,
): Promise<PermissionDecision> {
  const plan = String(tool_input.plan ?? '');
  const { choices, otherOptions, getUpdates } = buildPlanOptions(dialogOptions);
  const answer = await requestAnswer(createPlanRequest(plan, choices, otherOptions));
  if (answer.verdict !== 'approve') return createDenial('rejected this plan', answer);
  return {
    behavior: 'allow',
    // Claude Code ignores the approval unless `updatedInput` is set.
    updatedInput: { ...tool_input, plan: answer.text ?? plan },
    updatedPermissions: getUpdates(answer.choices[0]),
  };
}

async function decideQuestions(
  { tool_input }: ClaudeHook,
  requestAnswer: AnswerProvider,
): Promise<PermissionDecision> {
  const questions = QuestionList.parse(tool_input.questions);
  const answers: Record<string, string> = {};
  for (const [index, { question, options, multiSelect }] of questions.entries()) {
    const previews = options.flatMap(({ label, preview }) => (preview ? `${label}:\n${preview}` : []));
    const answer = await requestAnswer({
      kind: 'question',
      title: questions.length > 1 ? `${index + 1} of ${questions.length}: ${question}` : question,
      text: [question, ...previews].join('\n\n'),
      format: 'text',
      choices: options.map(createOptionChoice),
      multiple: multiSelect,
      freeText: true,
    });
    if (answer.verdict === 'approve') answers[question] = answer.choices.join(', ');
    else if (answer.verdict === 'reply') answers[question] = answer.text;
    else return createDenial('declined to answer', answer);
  }
  return { behavior: 'allow', updatedInput: { ...tool_input, answers } };
}

function buildEditDiff(
  { tool_name, tool_input }: ClaudeHook,
  readFileText: (path: string) => string,
): string | undefined {
  const writeInput = WriteInput.safeParse(tool_input).data;
  if (tool_name === 'Write' && writeInput)
    return createFileDiff(writeInput.file_path, readFileText(writeInput.file_path), writeInput.content);
  const editInput = EditInput.safeParse(tool_input).data;
  if (tool_name !== 'Edit' || !editInput) return undefined;
  const { file_path, old_string, new_string, replace_all } = editInput;
  const originalText = readFileText(file_path);
  if (!originalText.includes(old_string))
    return createFileDiff(file_path, `${old_string}\n`, `${new_string}\n`);
  return createFileDiff(
    file_path,
    originalText,
    originalText[replace_all ? 'replaceAll' : 'replace'](old_string, () => new_string),
  );
}

function describeCall(
  hook: ClaudeHook,
  readFileText: (path: string) => string,
): Pick<RequestSpec, 'title' | 'text' | 'format'> {
  const { tool_name, tool_input } = hook;
  const diff = buildEditDiff(hook, readFileText);
  if (diff) return { title: `${tool_name} ${tool_input.file_path}`, text: diff, format: 'diff' };
  const { command, description, dangerouslyDisableSandbox } = tool_input;
  if (!['Bash', 'PowerShell'].includes(tool_name) || typeof command !== 'string')
    return { title: tool_name, text: JSON.stringify(tool_input, null, 2), format: 'text' };
  const title = `${tool_name}${dangerouslyDisableSandbox ? ', outside the sandbox' : ''}`;
  return { title: description ? `${title}: ${description}` : title, text: command, format: 'text' };
}

async function decidePermission(
  hook: ClaudeHook,
  requestAnswer: AnswerProvider,
  readFileText: (path: string) => string,
  dialogOptions: DialogOptions,
): Promise<PermissionDecision> {
  const { getUpdates, ...options } = buildPermissionOptions(hook.permission_suggestions, dialogOptions);
  const answer = await requestAnswer({ kind: 'permission', ...describeCall(hook, readFileText), ...options });
  if (answer.verdict !== 'approve') return createDenial('refused this call', answer);
  const updates = getUpdates(answer.choices[0]);
  return { behavior: 'allow', updatedPermissions: updates.length > 0 ? updates : undefined };
}

/** Asks the user to decide a PermissionRequest. `readFileText` returns a file's current content. */
export function decidePermissionRequest(
  hook: ClaudeHook,
  requestAnswer: AnswerProvider,
  readFileText: (path: string) => string,
  dialogOptions?: DialogOptions,
): Promise<PermissionDecision> {
  if (hook.tool_name === 'ExitPlanMode') return decidePlan(hook, requestAnswer, dialogOptions);
  if (hook.tool_name === 'AskUserQuestion') return decideQuestions(hook, requestAnswer);
  return decidePermission(hook, requestAnswer, readFileText, dialogOptions);
}
