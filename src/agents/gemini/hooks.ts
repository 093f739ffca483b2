import * as z from 'zod';

export const PLANS_VARIABLE = 'GEMINI_PLANS_DIR';
export const EDITING_TOOLS = ['write_file', 'replace'];

const GeminiQuestion = z.object({
  question: z.string(),
  type: z.string().default('choice'),
  multiSelect: z.boolean().default(false),
  options: z.array(z.object({ label: z.string(), description: z.string().default('') })).default([]),
});

/** The arguments that huddle reads. Other tools may use the same names with other types. */
const ToolInput = z
  .object({ file_path: z.string(), plan_filename: z.string(), questions: z.array(GeminiQuestion) })
  .partial()
  .catch({});

/** The description of a dialog that is about to open. */
const GeminiDialogDetails = z
  .object({
    command: z.string(),
    filePath: z.string(),
    fileDiff: z.string(),
    serverName: z.string(),
    toolName: z.string(),
    prompt: z.string(),
    urls: z.array(z.string()),
  })
  .partial()
  .extend({ type: z.string(), title: z.string() });

const BaseHook = z.object({ session_id: z.string(), transcript_path: z.string(), cwd: z.string() });
const BaseToolHook = BaseHook.extend({ tool_name: z.string(), tool_input: ToolInput });

export const GeminiHook = z.discriminatedUnion('hook_event_name', [
  BaseHook.extend({ hook_event_name: z.literal('SessionStart'), source: z.string() }),
  BaseHook.extend({ hook_event_name: z.literal('BeforeAgent') }),
  BaseHook.extend({ hook_event_name: z.literal('AfterAgent') }),
  BaseHook.extend({ hook_event_name: z.literal('Notification'), details: GeminiDialogDetails }),
  BaseToolHook.extend({ hook_event_name: z.literal('BeforeTool') }),
  BaseToolHook.extend({
    hook_event_name: z.literal('AfterTool'),
    tool_response: z.object({ error: z.unknown().optional() }),
  }),
]);

export type GeminiHook = z.infer<typeof GeminiHook>;
export type GeminiToolHook = z.infer<typeof BaseToolHook>;
export type GeminiDialogDetails = z.infer<typeof GeminiDialogDetails>;
export type GeminiQuestion = z.infer<typeof GeminiQuestion>;
