// Converts Codex's server requests to request specs, and defines the results that answer them.
import * as z from 'zod';
import type { OtherOption, RequestChoice, RequestSpec } from '../contract';
import { createFileDiff, createOptionChoice } from '../shared/request-builders';
import { type CodexFileChange, type CodexItem, RpcParams } from './protocol';

/** `approvalResults[i]` answers the choice whose id is `i`. */
export type CodexPermissionPrompt = {
  readonly spec: RequestSpec;
  readonly approvalResults: readonly RpcParams[];
  readonly refusalResult: RpcParams;
};

const ApprovalDecision = z.union([
  z.string(),
  z.object({ acceptWithExecpolicyAmendment: z.looseObject({ execpolicy_amendment: z.array(z.string()) }) }),
  z.object({
    applyNetworkPolicyAmendment: z.looseObject({
      network_policy_amendment: z.looseObject({ host: z.string(), action: z.string() }),
    }),
  }),
]);

const ApprovalParams = z.object({
  reason: z.string().nullish(),
  command: z.string().nullish(),
  cwd: z.string().nullish(),
  grantRoot: z.string().nullish(),
  networkApprovalContext: z.object({ host: z.string() }).nullish(),
  additionalPermissions: RpcParams.nullish(),
  permissions: RpcParams.nullish(),
  availableDecisions: z.array(ApprovalDecision.catch('unknown')).nullish(),
  serverName: z.string().optional(),
  message: z.string().optional(),
  _meta: z
    .object({
      codex_approval_kind: z.string().optional(),
      tool_params: z.unknown().optional(),
      persist: z.union([z.string(), z.array(z.string())]).default([]),
    })
    .nullish()
    .catch(undefined),
});
type ApprovalParams = z.infer<typeof ApprovalParams>;

/** One entry of Codex's option list: the result that approves, or the queue's action for any other option. */
type ApprovalOption = readonly [label: string, result: RpcParams | OtherOption['action']];

const ALLOW_ONCE_LABEL = 'Yes, once';
const ALLOW_SESSION_LABEL = 'Yes, for the rest of this session';

function createPermissionPrompt(
  spec: Pick<RequestSpec, 'title' | 'text' | 'format'>,
  options: ApprovalOption[],
  refusal: RpcParams,
): CodexPermissionPrompt {
  const choices: RequestChoice[] = [];
  const otherOptions: OtherOption[] = [];
  const results: RpcParams[] = [];
  for (const [index, [label, result]] of options.entries()) {
    const number = index + 1;
    if (typeof result === 'string') otherOptions.push({ number, label, action: result });
    else choices.push({ id: String(results.push(result) - 1), label, number });
  }
  return {
    spec: { kind: 'permission', ...spec, choices, otherOptions },
    approvalResults: results,
    refusalResult: refusal,
  };
}

function joinParagraphs(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function formatJsonSection(heading: string, value: unknown): string | undefined {
  return value ? `${heading}: ${JSON.stringify(value, (_, inner) => inner ?? undefined, 2)}` : undefined;
}

/** Undefined for a decision that Codex does not list. */
function convertDecision(decision: z.infer<typeof ApprovalDecision>): ApprovalOption | undefined {
  if (decision === 'accept') return [ALLOW_ONCE_LABEL, { decision }];
  if (decision === 'acceptForSession') return [ALLOW_SESSION_LABEL, { decision }];
  if (decision === 'decline') return ['No, continue without it', 'reject'];
  if (decision === 'cancel') return ['No, and tell Codex what to do differently', 'reject'];
  if (typeof decision === 'string') return ["Codex's own option", 'pane'];
  if ('acceptWithExecpolicyAmendment' in decision) {
    const prefix = decision.acceptWithExecpolicyAmendment.execpolicy_amendment.join(' ');
    if (/[\r\n]/.test(prefix)) return undefined;
    return [`Yes, and always for commands that start with: ${prefix}`, { decision }];
  }
  const { host, action } = decision.applyNetworkPolicyAmendment.network_policy_amendment;
  return action === 'allow'
    ? [`Yes, and always for ${host}`, { decision }]
    : [`No, and always block ${host}`, 'pane'];
}

function buildApprovalOptions(
  availableDecisions: readonly z.infer<typeof ApprovalDecision>[],
): ApprovalOption[] {
  return availableDecisions.map(convertDecision).filter((option) => option !== undefined);
}

function buildCommandPrompt(approval: ApprovalParams): CodexPermissionPrompt {
  const { reason, cwd, networkApprovalContext: network } = approval;
  const text = joinParagraphs(
    approval.command,
    cwd && `In: ${cwd}`,
    formatJsonSection('With permission for', approval.additionalPermissions),
    reason && `Codex's reason: ${reason}`,
  );
  const title = network ? `Reach ${network.host}` : 'Run a command';
  const options = buildApprovalOptions(approval.availableDecisions ?? ['accept']);
  return createPermissionPrompt({ title, text, format: 'text' }, options, { decision: 'decline' });
}

/** For an added or deleted file, Codex's `diff` is the file's content. */
function formatChangeDiff({ path, kind, diff }: CodexFileChange): string {
  if (kind.type === 'add') return createFileDiff(path, '', diff);
  if (kind.type === 'delete') return createFileDiff(path, diff, '');
  return `--- ${path}\n+++ ${kind.move_path ?? path}\n${diff}`;
}

function buildEditPrompt(
  { grantRoot }: ApprovalParams,
  changes: readonly CodexFileChange[],
): CodexPermissionPrompt {
  const files = changes.map(({ path, kind }) => `${kind.type === 'delete' ? 'Delete' : 'Edit'} ${path}`);
  const title = [...files, ...(grantRoot ? [`Write under ${grantRoot}`] : [])].join(', ') || 'Edit files';
  // Without `changes` there is no diff to review, so the request can be answered only in the pane.
  const options = buildApprovalOptions(changes.length > 0 ? ['accept', 'acceptForSession', 'cancel'] : []);
  const text = changes.map(formatChangeDiff).join('\n');
  return createPermissionPrompt({ title, text, format: 'diff' }, options, { decision: 'decline' });
}

function buildAccessPrompt({ reason, permissions }: ApprovalParams): CodexPermissionPrompt {
  const text = joinParagraphs(
    formatJsonSection('Permission for', permissions),
    reason && `Codex's reason: ${reason}`,
  );
  const options: ApprovalOption[] = [
    ['Yes, for this turn', { permissions, scope: 'turn' }],
    ['Yes, for this turn with strict auto review', 'pane'],
    [ALLOW_SESSION_LABEL, { permissions, scope: 'session' }],
    ['No', 'reject'],
  ];
  const refusal = { permissions: {}, scope: 'turn' };
  return createPermissionPrompt(
    { title: 'Reach beyond the sandbox', text, format: 'text' },
    options,
    refusal,
  );
}

/** Only an MCP tool call can be approved from the queue. A server's own form must be completed in the pane. */
function buildElicitationPrompt({ serverName, message, _meta: meta }: ApprovalParams): CodexPermissionPrompt {
  const persistentOptions = Object.entries({ session: ALLOW_SESSION_LABEL, always: 'Yes, always' })
    .filter(([persist]) => meta?.persist.includes(persist))
    .map(([persist, label]): ApprovalOption => [label, { action: 'accept', _meta: { persist } }]);
  const options: ApprovalOption[] =
    meta?.codex_approval_kind === 'mcp_tool_call'
      ? [[ALLOW_ONCE_LABEL, { action: 'accept' }], ...persistentOptions, ['Cancel', 'reject']]
      : [];
  const text = joinParagraphs(message, formatJsonSection('Arguments', meta?.tool_params));
  return createPermissionPrompt({ title: `MCP server ${serverName}`, text, format: 'text' }, options, {
    action: 'decline',
  });
}

export function parsePermissionPrompt(
  method: string,
  params: RpcParams,
  changes: readonly CodexFileChange[],
): CodexPermissionPrompt | undefined {
  const buildPrompt = {
    'item/commandExecution/requestApproval': buildCommandPrompt,
    'item/fileChange/requestApproval': buildEditPrompt,
    'item/permissions/requestApproval': buildAccessPrompt,
    'mcpServer/elicitation/request': buildElicitationPrompt,
  }[method];
  const { data: approval } = ApprovalParams.safeParse(params);
  return approval && buildPrompt?.(approval, changes);
}

const UserInputQuestions = z.array(
  z.object({
    id: z.string(),
    header: z.string(),
    question: z.string(),
    isOther: z.boolean(),
    isSecret: z.boolean(),
    options: z.array(z.object({ label: z.string(), description: z.string() })).nullish(),
  }),
);

export type CodexQuestion = { readonly id: string; readonly spec: RequestSpec };

/** A choice's id is the answer that Codex expects. huddle stores answers, so a secret must be typed in the pane. */
export function parseQuestions(params: RpcParams): CodexQuestion[] {
  const questions = UserInputQuestions.safeParse(params.questions).data ?? [];
  const hasSecret = questions.some(({ isSecret }) => isSecret);
  return questions.map(({ id, header, question, isOther, options }, index) => {
    const choices = (options ?? []).map(createOptionChoice);
    const title = questions.length > 1 ? `${header} (${index + 1} of ${questions.length})` : header;
    const answerOptions = hasSecret
      ? { choices: [] }
      : { choices, freeText: isOther || choices.length === 0 };
    return { id, spec: { kind: 'question', title, text: question, format: 'markdown', ...answerOptions } };
  });
}

export function buildAsyncQuestionRequests(questions: CodexItem['questions']): RequestSpec[] {
  return (questions ?? []).map(({ title, options }) => ({
    kind: 'question',
    title,
    text: title,
    format: 'markdown',
    choices: (options ?? []).map((label) => createOptionChoice({ label })),
    freeText: true,
  }));
}
