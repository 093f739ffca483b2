import * as z from 'zod';

const TextContent = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().default('') }))
    .transform((blocks) => blocks.map(({ text }) => text).join('\n')),
]);

const Attachment = z.discriminatedUnion('type', [
  z.object({ type: z.literal('queued_command'), prompt: TextContent }),
  z.object({ type: z.literal('hook_additional_context'), content: z.array(z.string()) }),
  z.object({ type: z.literal('file'), filename: z.string(), truncated: z.boolean().optional() }),
]);

const TranscriptRow = z.discriminatedUnion('type', [
  z.object({ type: z.literal('user'), message: z.object({ content: TextContent }) }),
  z.object({ type: z.literal('attachment'), attachment: Attachment }),
  z.object({ type: z.literal('system'), subtype: z.literal('informational'), content: z.string() }),
  z.object({ type: z.literal('call-started'), toolUseId: z.string() }),
]);

/** An `input` entered the conversation, and a `notice` was only displayed. For a `file`, `text` is its path. */
export type ClaudeTranscriptEntry = {
  readonly kind: 'input' | 'file' | 'notice' | 'tool started';
  readonly text: string;
};

/** Parses the transcript rows that affect delivery. Tool results are excluded, since they can quote any text. */
export function parseTranscriptEntry(value: unknown): ClaudeTranscriptEntry | undefined {
  const row = TranscriptRow.safeParse(value).data;
  if (row?.type === 'user') return { kind: 'input', text: row.message.content };
  if (row?.type === 'system') return { kind: 'notice', text: row.content };
  if (row?.type === 'call-started') return { kind: 'tool started', text: row.toolUseId };
  const attachment = row?.attachment;
  if (attachment?.type === 'queued_command') return { kind: 'input', text: attachment.prompt };
  if (attachment?.type === 'hook_additional_context')
    return { kind: 'input', text: attachment.content.join('\n') };
  return attachment && !attachment.truncated ? { kind: 'file', text: attachment.filename } : undefined;
}
