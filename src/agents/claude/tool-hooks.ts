import { resolve } from 'node:path';
import type { AgentHost } from '../contract';
import { type ClaudeHook, createHookOutput } from './hooks';
import type { ClaudePeerRouter } from './peer-router';

const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];

function getEditedPath({ tool_name, tool_input, cwd }: ClaudeHook): string | undefined {
  const path = tool_input.file_path ?? tool_input.notebook_path;
  return EDITING_TOOLS.includes(tool_name) && typeof path === 'string' ? resolve(cwd, path) : undefined;
}

export function handlePreToolUse(
  hook: ClaudeHook,
  host: AgentHost,
  peers: ClaudePeerRouter,
): object | undefined {
  if (hook.tool_name === 'SendMessage') return peers.handleBeforeSend(hook);
  const path = getEditedPath(hook);
  const refusal = path && host.getEditRefusal(path);
  return refusal
    ? createHookOutput(hook, { permissionDecision: 'deny', permissionDecisionReason: refusal })
    : undefined;
}

export async function handlePostToolUse(
  hook: ClaudeHook,
  host: AgentHost,
  peers: ClaudePeerRouter,
): Promise<object | undefined> {
  if (hook.tool_name === 'SendMessage') return peers.handleAfterSend(hook);
  if (hook.tool_name === 'ListAgents') return peers.handleAfterList(hook);
  if (/^(Enter|Exit)Worktree$/.test(hook.tool_name) && !hook.agent_id) host.reportMetadata({ cwd: hook.cwd });
  const path = getEditedPath(hook);
  if (path) host.recordEdit(path);
  return undefined;
}
