import * as z from 'zod';
import { SECRET_VARIABLE } from '../../ipc/handshake';
import type { LaunchConfig } from '../contract';
import { buildHookCommand } from '../shared/bridge';
import { INBOX_VARIABLE } from './inbox';
import type { ClaudeSettings } from './settings';

/** Above 10,000 characters, Claude Code replaces a hook's context with a file and a preview. */
export const MAX_HOOK_CONTEXT_LENGTH = 9700;
/** The length limit applies per hook. Each hook adds 1 to 2 ms to every prompt, so the count is small. */
export const PROMPT_HOOK_COUNT = 3;

/** A request can stay unanswered for days. */
const REQUEST_TIMEOUT_SECONDS = 14 * 24 * 3600;

const OBSERVED_EVENTS = [
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
  'Stop',
  'StopFailure',
  'SubagentStart',
  'SubagentStop',
  'TeammateIdle',
];

export const ClaudeHook = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  transcript_path: z.string(),
  cwd: z.string(),
  permission_mode: z.string().optional(),
  context_window: z.object({ context_window_size: z.number() }).optional(),
  /** Set inside a subagent or teammate. */
  agent_id: z.string().optional(),
  agent_type: z.string().optional(),
  source: z.string().optional(),
  prompt: z.string().default(''),
  tool_name: z.string().default(''),
  tool_use_id: z.string().default(''),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
  tool_response: z.unknown().optional(),
  permission_suggestions: z.array(z.unknown()).catch([]),
  last_assistant_message: z.string().catch(''),
  error: z.string().catch(''),
  background_tasks: z.array(z.unknown()).optional().catch(undefined),
});

export type ClaudeHook = z.infer<typeof ClaudeHook>;

export function createHookOutput({ hook_event_name }: ClaudeHook, fields: object): object {
  return { hookSpecificOutput: { hookEventName: hook_event_name, ...fields } };
}

function matchesUrlPattern(pattern: string, url: string): boolean {
  return new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`).test(url);
}

function buildHttpHooks(url: string): object {
  const createHttpHook = (path: string, extraFields = {}): object => ({
    type: 'http',
    url: `${url}${path}`,
    headers: { Authorization: `Bearer $${SECRET_VARIABLE}` },
    allowedEnvVars: [SECRET_VARIABLE],
    ...extraFields,
  });
  return {
    ...Object.fromEntries(OBSERVED_EVENTS.map((event) => [event, [{ hooks: [createHttpHook('/hook')] }]])),
    UserPromptSubmit: [
      { hooks: Array.from({ length: PROMPT_HOOK_COUNT }, (_, index) => createHttpHook(`/hook/${index}`)) },
    ],
    PermissionRequest: [{ hooks: [createHttpHook('/hook', { timeout: REQUEST_TIMEOUT_SECONDS })] }],
    Notification: [{ matcher: 'auth_success', hooks: [createHttpHook('/hook')] }],
  };
}

/** The plugin's `hooks.json`. Omits the hooks that `allowedHttpHookUrls` forbids, since each would print an error. */
export function buildHooksFile(
  url: string,
  launch: LaunchConfig,
  { allowedHttpHookUrls }: ClaudeSettings,
): object {
  const isHttpAllowed =
    allowedHttpHookUrls?.some((pattern) => matchesUrlPattern(pattern, `${url}/hook`)) ?? true;
  // SessionStart supports no HTTP hook, and only a child process inherits `INBOX_VARIABLE`.
  const command = buildHookCommand(launch, INBOX_VARIABLE, 'CLAUDE_PID');
  return {
    hooks: {
      SessionStart: [{ hooks: [{ type: 'command', command }] }],
      ...(isHttpAllowed ? buildHttpHooks(url) : {}),
    },
  };
}
