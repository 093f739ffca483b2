import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { isSameName } from '../../workspace/pane-names';
import type { AgentHost, LaunchConfig } from '../contract';
import { readJsonFile } from '../shared/files';
import { TASK_STATES } from '../shared/metadata-values';
import type { ClaudeHook } from './hooks';
import { getConfigDirectory } from './settings';

const StoredTask = z.object({
  id: z.string(),
  subject: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
  owner: z.string().optional(),
});

/** Tracks the session's subagents and teammates, and their task list. */
export class ClaudeSubagentTracker {
  readonly #runningNamesById = new Map<string, string>();
  /** Includes stopped agents, since SendMessage resumes them. */
  readonly #knownNames = new Set(['main', 'team-lead']);

  constructor(
    private readonly launch: LaunchConfig,
    private readonly host: AgentHost,
  ) {}

  hasAgent(name: string): boolean {
    return [...this.#knownNames].some((knownName) => isSameName(knownName, name));
  }

  handleHook(hook: ClaudeHook): void {
    const { hook_event_name: event, agent_id, agent_type, tool_name, tool_input } = hook;
    if (tool_name === 'Agent' && typeof tool_input.name === 'string') this.#knownNames.add(tool_input.name);
    if (event === 'SubagentStart' && agent_id && agent_type) this.#runningNamesById.set(agent_id, agent_type);
    else if (event === 'SubagentStop') this.#runningNamesById.delete(agent_id ?? '');
    // An interrupted subagent has no SubagentStop.
    else if (event === 'Stop' && hook.background_tasks?.length === 0) this.#runningNamesById.clear();
    else if (!['SessionStart', 'TeammateIdle'].includes(event) && !tool_name.startsWith('Task')) return;
    this.host.reportMetadata({
      subagents: [...this.#runningNamesById.values()],
      tasks: this.#readTasks(hook),
    });
  }

  /** Called when a subagent's status record is cleared, including by Escape. */
  handleSubagentEnd(id: string): void {
    if (this.#runningNamesById.delete(id))
      this.host.reportMetadata({ subagents: [...this.#runningNamesById.values()] });
  }

  #readTasks({ session_id }: ClaudeHook) {
    const listIds = [
      this.launch.env.CLAUDE_CODE_TASK_LIST_ID,
      `session-${session_id.slice(0, 8)}`,
      session_id,
    ];
    const taskDirectory = listIds
      .flatMap((listId) => (listId ? join(getConfigDirectory(this.launch), 'tasks', listId) : []))
      .find(existsSync);
    if (!taskDirectory) return [];
    return readdirSync(taskDirectory)
      .flatMap((file) => readJsonFile(join(taskDirectory, file), StoredTask) ?? [])
      .sort((a, b) => Number(a.id) - Number(b.id))
      .map(({ id, subject, status, owner }) => ({ id, title: subject, state: TASK_STATES[status], owner }));
  }
}
