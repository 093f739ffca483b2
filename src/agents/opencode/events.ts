import * as z from 'zod';
import { OpencodeModel } from './tui-plugin';

export const OpencodeTokenCounts = z.object({
  input: z.number(),
  output: z.number(),
  reasoning: z.number(),
  cache: z.object({ read: z.number(), write: z.number() }),
});

const OpencodeError = z.object({
  name: z.string(),
  data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).default({}),
});
export type OpencodeError = z.infer<typeof OpencodeError>;

const OpencodeUserMessage = z.object({
  role: z.literal('user'),
  id: z.string(),
  sessionID: z.string(),
  agent: z.string(),
  model: OpencodeModel.extend({ variant: z.string().optional() }),
});
export type OpencodeUserMessage = z.infer<typeof OpencodeUserMessage>;

const OpencodeAssistantMessage = z.object({
  role: z.literal('assistant'),
  id: z.string(),
  sessionID: z.string(),
  /** The id of the latest prompt in the model request. */
  parentID: z.string(),
  agent: z.string(),
  modelID: z.string(),
  path: z.object({ root: z.string() }),
  time: z.object({ completed: z.number().optional() }),
  finish: z.string().optional(),
  error: OpencodeError.optional(),
  /** Marks the summary that compaction writes. */
  summary: z.boolean().optional(),
});
export type OpencodeAssistantMessage = z.infer<typeof OpencodeAssistantMessage>;

/** A `note` is stored for the next turn and does not start one. */
const PromptOrigin = z.enum(['user', 'colleague', 'note']);
export type PromptOrigin = z.infer<typeof PromptOrigin>;

const partIdentifiers = { id: z.string(), sessionID: z.string(), messageID: z.string() };

const OpencodePart = z.discriminatedUnion('type', [
  z.object({
    ...partIdentifiers,
    type: z.literal('text'),
    text: z.string(),
    synthetic: z.boolean().optional(),
    /** `huddle` marks a prompt that huddle posted. opencode stores these keys in its database. */
    metadata: z
      .object({ huddle: z.object({ voice: PromptOrigin, session: z.string() }).optional() })
      .optional(),
  }),
  z.object({ ...partIdentifiers, type: z.literal('tool') }),
  z.object({ ...partIdentifiers, type: z.literal('step-start') }),
  z.object({
    ...partIdentifiers,
    type: z.literal('step-finish'),
    tokens: OpencodeTokenCounts,
    cost: z.number(),
  }),
]);
export type OpencodePart = z.infer<typeof OpencodePart>;

const OpencodeStatus = z.object({ type: z.enum(['idle', 'busy', 'retry']), message: z.string().optional() });
export type OpencodeStatus = z.infer<typeof OpencodeStatus>;

const OpencodePermission = z.object({
  id: z.string(),
  sessionID: z.string(),
  permission: z.string(),
  patterns: z.array(z.string()),
  always: z.array(z.string()),
  metadata: z.record(z.string(), z.unknown()),
});
export type OpencodePermission = z.infer<typeof OpencodePermission>;

const OpencodeQuestion = z.object({
  question: z.string(),
  header: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
  multiple: z.boolean().optional(),
  custom: z.boolean().optional(),
});
export type OpencodeQuestion = z.infer<typeof OpencodeQuestion>;

const OpencodeQuestionRequest = z.object({
  id: z.string(),
  sessionID: z.string(),
  questions: z.array(OpencodeQuestion),
});
export type OpencodeQuestionRequest = z.infer<typeof OpencodeQuestionRequest>;

function defineEvent<const Type extends string, Shape extends z.ZodRawShape>(types: Type[], shape: Shape) {
  return z.object({ type: z.literal(types), properties: z.object(shape) });
}

const OpencodeEvent = z.discriminatedUnion('type', [
  defineEvent(['server.instance.disposed'], {}),
  defineEvent(['session.created', 'session.updated'], {
    info: z.object({ id: z.string(), parentID: z.string().optional(), agent: z.string().optional() }),
  }),
  defineEvent(['session.status'], { sessionID: z.string(), status: OpencodeStatus }),
  defineEvent(['session.error'], { sessionID: z.string(), error: OpencodeError }),
  defineEvent(['message.updated'], {
    info: z.discriminatedUnion('role', [OpencodeUserMessage, OpencodeAssistantMessage]),
  }),
  defineEvent(['message.part.updated'], { part: OpencodePart }),
  defineEvent(['message.removed'], { messageID: z.string() }),
  defineEvent(['permission.asked'], OpencodePermission.shape),
  defineEvent(['question.asked'], OpencodeQuestionRequest.shape),
  defineEvent(['permission.replied', 'question.replied', 'question.rejected'], { requestID: z.string() }),
  defineEvent(['file.edited'], { file: z.string() }),
]);
export type OpencodeEvent = z.infer<typeof OpencodeEvent>;

/** A recognised event. One server can serve several directories. */
export const OpencodeEventEnvelope = z.object({ directory: z.string().optional(), payload: OpencodeEvent });
export type OpencodeEventEnvelope = z.infer<typeof OpencodeEventEnvelope>;
