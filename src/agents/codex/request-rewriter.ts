import { hash } from 'node:crypto';
import type { LaunchConfig } from '../contract';
import type { AppServer } from './app-server';
import { appendBriefing } from './config-flags';
import { applyPermissions, buildReadOnlyConfig, forceReadOnly } from './permissions';
import type { CodexPersistentState } from './persistent-state';
import { buildInjectionParams, ConfigReadResult, RpcParams } from './protocol';

export const THREAD_OPEN_METHOD = /^thread\/(start|resume|fork)$/;
const SETTINGS_CHANGE_METHOD = /^(turn\/start|(thread|turn)\/settings\/update)$/;

/** Command-line settings that cannot be passed as flags to the TUI or the server. */
export type LaunchOverrides = {
  readonly permissionParams: RpcParams;
  /** Config values that must not appear in a process's arguments. */
  readonly secretConfig: RpcParams;
  readonly startsInPlanMode: boolean;
  readonly hasPrompt: boolean;
};

/** Adds the briefing and the pane's permissions to the TUI's requests. */
export class RequestRewriter {
  #permissionParams: RpcParams;

  constructor(
    private readonly launch: LaunchConfig,
    private readonly server: AppServer,
    private readonly persistentState: CodexPersistentState,
    private readonly overrides: LaunchOverrides,
  ) {
    this.#permissionParams = overrides.permissionParams;
  }

  async rewriteParams(method: string, params: RpcParams): Promise<RpcParams> {
    if (THREAD_OPEN_METHOD.test(method)) return this.#rewriteThreadOpenParams(method, params);
    if (!SETTINGS_CHANGE_METHOD.test(method)) return params;
    if (this.launch.readOnly) return forceReadOnly(params);
    // A choice made with /permissions overrides the command-line flags from then on.
    if (method === 'thread/settings/update' && (params.permissions || params.sandboxPolicy))
      this.#permissionParams = {};
    return params;
  }

  /**
   * An existing thread rereads its instructions only after compaction, so the briefing is injected into its
   * history.
   */
  async ensureBriefing(threadId: string, isNew: boolean): Promise<void> {
    const { briefing } = this.launch;
    const { briefed = [] } = this.persistentState.values;
    const digest = hash('sha256', threadId + briefing, 'base64url');
    if (briefed.includes(digest)) return;
    if (!isNew)
      await this.server.callMethod(
        'thread/inject_items',
        buildInjectionParams(threadId, 'developer', briefing),
      );
    this.persistentState.update({ briefed: [...briefed, digest] });
  }

  async #rewriteThreadOpenParams(method: string, params: RpcParams): Promise<RpcParams> {
    const { readOnly, briefing, cwd } = this.launch;
    const { config: userConfig } = ConfigReadResult.parse(
      await this.server.callMethod('config/read', { cwd: params.cwd ?? cwd }),
    );
    const config = { ...this.overrides.secretConfig, ...RpcParams.safeParse(params.config).data };
    const developerInstructions = appendBriefing(
      params.developerInstructions ?? userConfig.developer_instructions,
      briefing,
    );
    // The TUI's internal threads, such as for title generation, have no tools and set their own permissions.
    const isInternalThread = method === 'thread/start' && params.ephemeral;
    const openParams = isInternalThread
      ? { ...params, config }
      : applyPermissions({ ...params, config, developerInstructions }, this.#permissionParams);
    if (!readOnly) return openParams;
    const readOnlyConfig = { ...config, ...buildReadOnlyConfig(Object.keys(userConfig.mcp_servers ?? {})) };
    return forceReadOnly({ ...openParams, config: readOnlyConfig, dynamicTools: undefined });
  }
}
