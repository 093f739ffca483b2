import { existsSync, readFileSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { AgentHost } from '../contract';
import { PLAN_MODE } from '../shared/metadata-values';
import { EDITING_TOOLS, type GeminiDialogDetails, type GeminiQuestion, type GeminiToolHook } from './hooks';
import { PendingToolCalls } from './pending-tool-calls';
import { isAllowedWhenReadOnly } from './policy';
import type { GeminiDialogSubject } from './request-specs';
import type { GeminiFooter } from './screen';

/** `name` may be relative to `cwd` or to `plansDirectory`. */
function resolvePlanPath(name: string, cwd: string, plansDirectory: string): string {
  const projectPath = resolve(cwd, name);
  return projectPath.startsWith(plansDirectory + sep) ? projectPath : resolve(plansDirectory, name);
}

/** Handles the BeforeTool and AfterTool hooks. */
export class GeminiToolHooks {
  readonly #planCalls = new PendingToolCalls<string>();
  readonly #questionCalls = new PendingToolCalls<readonly GeminiQuestion[]>();

  constructor(
    private readonly host: AgentHost,
    private readonly readOnly: boolean,
    private readonly readFooter: () => GeminiFooter,
  ) {}

  /** Discards calls that were cancelled or denied before their dialog opened. */
  beginTurn(): void {
    this.#planCalls.clear();
    this.#questionCalls.clear();
  }

  /** Returns the reason to deny the call, or undefined to allow it. */
  handleBeforeTool(hook: GeminiToolHook, plansDirectory = ''): string | undefined {
    // The policy also denies this, but a user rule can take precedence over it.
    if (this.readOnly && !isAllowedWhenReadOnly(hook.tool_name)) return 'This pane is read-only.';
    const { plan_filename = '', questions = [] } = hook.tool_input;
    if (hook.tool_name === 'exit_plan_mode')
      this.#planCalls.add(resolvePlanPath(plan_filename.trim(), hook.cwd, plansDirectory));
    if (hook.tool_name === 'ask_user') this.#questionCalls.add(questions);
    const path = this.#getEditedPath(hook);
    return path && this.host.getEditRefusal(path);
  }

  handleAfterTool(hook: GeminiToolHook): void {
    const path = this.#getEditedPath(hook);
    if (path) this.host.recordEdit(path);
  }

  /** If several calls match, the subject has all their questions or no plan, so it can be answered only in the pane. */
  resolveDialogSubject(details: GeminiDialogDetails): GeminiDialogSubject {
    if (details.type === 'ask_user')
      return { details, questions: this.#questionCalls.takeCandidates().flat() };
    const [path, ...otherPaths] = details.type === 'exit_plan_mode' ? this.#planCalls.takeCandidates() : [];
    const isUnambiguous = path !== undefined && otherPaths.length === 0 && existsSync(path);
    return { details, plan: isUnambiguous ? { path, text: readFileSync(path, 'utf8') } : undefined };
  }

  #getEditedPath({ tool_name, tool_input: { file_path }, cwd }: GeminiToolHook): string | undefined {
    const footer = this.readFooter();
    // In plan mode, Gemini CLI resolves every path inside the plans directory.
    const isPlanning = footer.kind === 'input' && footer.mode === PLAN_MODE;
    return EDITING_TOOLS.includes(tool_name) && file_path && !isPlanning
      ? resolve(cwd, file_path)
      : undefined;
  }
}
