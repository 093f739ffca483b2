import type { RequestAnswer, RequestSpec } from '../contract';
import { formatPlanRejection } from '../contract';
import { createOptionChoice } from '../shared/request-builders';
import type { OpencodePermission, OpencodeQuestion } from './events';

const PLAN_FILE_QUESTION = /^Plan at (.*\bplans[\\/][^\\/]+\.md) is complete\./;
const FENCED_CODE = /^ *(```|~~~)[\s\S]*?^ *\1/gm;
const HEADING = /^ {0,3}(#{1,6} .*|\*\*.*\*\*:?|\w[\w ]{0,40}:)\s*$/gm;
const LIST_ITEM = /^ *([-*+]|\d+[.)]) .*[^?\s] *$/gm;

/** About one screen of text. A shorter list without a title is an answer, not a plan. */
const MIN_UNTITLED_PLAN_LENGTH = 800;

export const BUILD_CHOICES = [{ id: 'build', label: 'Build it' }];

/**
 * opencode does not mark plans, so `reply` is classified by structure: a heading with "plan", numbered steps, or a
 * long reply with headings and lists. List items that are questions are not steps.
 */
export function isPlanText(reply: string): boolean {
  if (/^\W{0,2}@\w/.test(reply.trimStart())) return false;
  const prose = reply.replace(FENCED_CODE, '');
  const headings = prose.match(HEADING) ?? [];
  const items = prose.match(LIST_ITEM) ?? [];
  // A line that ends in a colon is a title only if there are list items.
  const titles = items.length > 0 ? headings : headings.filter((heading) => /^ *[#*]/.test(heading));
  if (titles.some((title) => /\bplan\b/i.test(title))) return true;
  if (items.filter((item) => /^ *\d/.test(item)).length >= 2) return true;
  return (
    headings.length > 0 &&
    items.length > 0 &&
    (/^\s*# /.test(prose) || reply.length >= MIN_UNTITLED_PLAN_LENGTH)
  );
}

/** In the experimental plan mode, a plan is a file and a question that names it. */
export function getPlanFilePath({ question, custom }: OpencodeQuestion): string | undefined {
  return custom === false ? PLAN_FILE_QUESTION.exec(question)?.[1] : undefined;
}

export function buildPermissionRequest({
  permission,
  patterns,
  always,
  metadata,
}: OpencodePermission): RequestSpec {
  const scope = always.includes('*') ? `every ${permission}` : always.join(', ');
  const choices = [
    { id: 'once', label: 'Allow once' },
    ...(always.length > 0 ? [{ id: 'always', label: `Allow until opencode restarts: ${scope}` }] : []),
  ];
  const spec = { kind: 'permission', format: 'text', choices } as const;
  const { command, diff, filepath } = metadata;
  if (typeof diff === 'string') return { ...spec, title: `Edit ${filepath}`, text: diff, format: 'diff' };
  if (permission === 'bash' && typeof command === 'string')
    return { ...spec, title: 'Run a command', text: command };
  const details = Object.entries(metadata).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const title = permission === 'external_directory' ? 'Work outside the project' : `Use ${permission}`;
  const text = [...patterns.filter((pattern) => pattern !== '*'), ...details].join('\n');
  return { ...spec, title, text: text || title };
}

export function buildQuestionRequest({
  question,
  header,
  options,
  multiple,
  custom,
}: OpencodeQuestion): RequestSpec {
  return {
    kind: 'question',
    title: header,
    text: question,
    format: 'text',
    choices: options.map(createOptionChoice),
    multiple,
    freeText: custom !== false,
  };
}

/**
 * Formats `answer` as the user's next prompt. `reviewedPlan` is the plan's text, if later messages may have changed
 * it.
 */
export function formatPlanAnswer(answer: RequestAnswer, reviewedPlan?: string): string {
  switch (answer.verdict) {
    case 'approve':
      if (answer.text !== undefined)
        return `I edited your plan and approved this version. Build it.\n\n${answer.text}`;
      return reviewedPlan === undefined
        ? 'I approved your plan. Build it.'
        : `I approved this version of your plan, and no later change. Build it.\n\n${reviewedPlan}`;
    case 'reject':
      return formatPlanRejection(answer.note);
    case 'reply':
      return answer.text;
    case 'forward':
      return answer.note;
  }
}
