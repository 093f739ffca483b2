import * as z from 'zod';
import type { AgentMetadata, UsageRecord } from '../contract';

const ScriptedRequest = z.object({
  kind: z.enum(['plan', 'permission', 'question']),
  title: z.string(),
  text: z.string(),
  format: z.enum(['markdown', 'diff', 'text']).default('text'),
  choices: z.array(z.object({ id: z.string(), label: z.string() })).default([{ id: 'yes', label: 'Yes' }]),
  multiple: z.boolean().optional(),
  freeText: z.boolean().optional(),
});

/** The events that the scripted agent sends. `inbox` and `ask` block until there is a response. */
export const ScriptedEvent = z.discriminatedUnion('event', [
  z.object({ event: z.literal('start') }),
  z.object({ event: z.literal('inbox') }),
  z.object({ event: z.literal('turn') }),
  z.object({ event: z.literal('receipt'), text: z.string() }),
  z.object({ event: z.literal('tokens'), input: z.int(), output: z.int() }),
  z.object({ event: z.literal('usage'), records: z.custom<UsageRecord[]>(Array.isArray) }),
  z.object({ event: z.literal('metadata'), metadata: z.custom<AgentMetadata>() }),
  z.object({ event: z.literal('edit'), path: z.string() }),
  z.object({ event: z.literal('edited'), path: z.string() }),
  z.object({ event: z.literal('reply'), text: z.string() }),
  z.object({ event: z.literal('ask'), ask: ScriptedRequest }),
]);

export type ScriptedEvent = z.input<typeof ScriptedEvent>;

export const SCRIPTED_PROMPT = '❯';
