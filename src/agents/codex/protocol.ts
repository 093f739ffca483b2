// The parts of the app-server's protocol that huddle reads. `codex app-server generate-ts` prints all of it.
import * as z from 'zod';

export const RpcParams = z.record(z.string(), z.unknown());
export type RpcParams = z.infer<typeof RpcParams>;

export const RpcRequestId = z.union([z.string(), z.number()]);
export type RpcRequestId = z.infer<typeof RpcRequestId>;

/** JSON-RPC: a request has a method and an id, a notification only a method, and a response only an id. */
export const RpcMessage = z.looseObject({
  id: RpcRequestId.optional(),
  method: z.string().optional(),
  params: RpcParams.nullish(),
  result: z.unknown().optional(),
  error: z.looseObject({ message: z.string() }).optional(),
});
export type RpcMessage = z.infer<typeof RpcMessage>;

export const TurnInput = z.array(z.looseObject({ type: z.string(), text: z.string().optional() }));

export function createTextInput(text: string): RpcParams {
  return { type: 'text', text, text_elements: [] };
}

/** The parameters of `thread/inject_items`, which appends to a thread's history without starting a turn. */
export function buildInjectionParams(threadId: string, role: 'user' | 'developer', text: string): RpcParams {
  return { threadId, items: [{ type: 'message', role, content: [{ type: 'input_text', text }] }] };
}

export const CollaborationMode = z.object({ mode: z.string(), settings: RpcParams });
export type CollaborationMode = z.infer<typeof CollaborationMode>;

export const CodexThread = z.object({
  id: z.string(),
  ephemeral: z.boolean(),
  parentThreadId: z.string().nullish(),
  agentNickname: z.string().nullish(),
  model: z.string().nullish(),
  status: z.object({ type: z.string() }),
});
export type CodexThread = z.infer<typeof CodexThread>;

/** The result of `thread/start`, `thread/resume` and `thread/fork`. */
export const ThreadOpenResult = z.object({
  thread: CodexThread,
  model: z.string(),
  cwd: z.string(),
  reasoningEffort: z.string().nullish(),
  collaborationMode: CollaborationMode.nullish(),
});
export type ThreadOpenResult = z.infer<typeof ThreadOpenResult>;

const CodexFileChange = z.object({
  path: z.string(),
  kind: z.object({ type: z.string(), move_path: z.string().nullish() }),
  diff: z.string(),
});
export type CodexFileChange = z.infer<typeof CodexFileChange>;

const CodexItem = z.object({
  type: z.string(),
  id: z.string(),
  status: z.unknown().optional(),
  source: z.unknown().optional(),
  text: z.string().optional(),
  phase: z.string().nullish(),
  // The `content` of a reasoning item has a different shape.
  content: TurnInput.optional().catch(undefined),
  changes: z.array(CodexFileChange).optional(),
  /** `async` for a message that the model sends while its turn continues. */
  delivery: z.unknown().optional(),
  questions: z.array(z.object({ title: z.string(), options: z.array(z.string()).nullish() })).nullish(),
});
export type CodexItem = z.infer<typeof CodexItem>;

const CodexTokenCounts = z.object({
  inputTokens: z.number(),
  cachedInputTokens: z.number(),
  cacheWriteInputTokens: z.number().default(0),
  outputTokens: z.number(),
  totalTokens: z.number(),
});
export type CodexTokenCounts = z.infer<typeof CodexTokenCounts>;

const RateLimitWindow = z
  .object({
    usedPercent: z.number(),
    windowDurationMins: z.number().nullish(),
    resetsAt: z.number().nullish(),
  })
  .nullish();
export const CodexRateLimits = z.object({
  limitId: z.string().nullish(),
  primary: RateLimitWindow,
  secondary: RateLimitWindow,
});
export type CodexRateLimits = z.infer<typeof CodexRateLimits>;

const CodexTurnError = z.object({ message: z.string(), codexErrorInfo: z.unknown().optional() });
export type CodexTurnError = z.infer<typeof CodexTurnError>;

const TurnResult = z.object({ status: z.string(), error: CodexTurnError.nullish() });

function defineNotification<Method extends string, Shape extends z.ZodRawShape>(
  method: Method,
  shape: Shape,
) {
  return z.object({ method: z.literal(method), params: z.object(shape) });
}

const threadId = z.string();

export const CodexNotification = z.discriminatedUnion('method', [
  defineNotification('thread/started', { thread: CodexThread }),
  defineNotification('thread/closed', { threadId }),
  defineNotification('thread/settings/updated', {
    threadId,
    threadSettings: z.object({ model: z.string(), cwd: z.string(), collaborationMode: CollaborationMode }),
  }),
  defineNotification('thread/tokenUsage/updated', {
    threadId,
    turnId: z.string(),
    tokenUsage: z.object({
      total: CodexTokenCounts,
      last: CodexTokenCounts,
      modelContextWindow: z.number().nullish(),
    }),
  }),
  defineNotification('turn/started', { threadId, turn: TurnResult }),
  defineNotification('turn/completed', { threadId, turn: TurnResult }),
  defineNotification('item/started', { threadId, item: CodexItem }),
  defineNotification('item/completed', { threadId, item: CodexItem }),
  defineNotification('item/autoApprovalReview/started', { threadId }),
  defineNotification('serverRequest/resolved', { threadId, requestId: RpcRequestId }),
  defineNotification('account/rateLimits/updated', { rateLimits: CodexRateLimits }),
  defineNotification('account/updated', { authMode: z.string().nullish() }),
]);
export type CodexNotification = z.infer<typeof CodexNotification>;

export const ConfigReadResult = z.object({
  config: z.object({ developer_instructions: z.string().nullish(), mcp_servers: RpcParams.nullish() }),
});
