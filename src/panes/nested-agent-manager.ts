import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { throttle } from 'es-toolkit';
import type { AgentAdapter, AgentHost, AgentSession, LaunchConfig } from '../agents/contract';
import { isForegroundProcess, isProcessRunning } from '../lib/processes';
import type { CommandInvocation } from './command-line';
import type { Pane, PaneRun } from './pane';
import type { AgentFactory } from './pane-supervisor';

/** The invocation that a shim is about to exec. */
export type NestedAgentInvocation = CommandInvocation & { readonly pid: number; readonly cwd: string };

/** The shell draws its prompt when an agent exits or is suspended, so output triggers a foreground check. */
const FOREGROUND_CHECK_INTERVAL_MS = 50;
/** Shorter than the idle time that guarded typing requires after a key such as Ctrl+Z. */
const FOREGROUND_CACHE_MS = 250;

/** An adapter leaves an invocation that opens no conversation unchanged, such as `claude --version`. */
function isInvocationUnchanged(session: AgentSession, { argv, env }: LaunchConfig): boolean {
  return isDeepStrictEqual([session.argv, session.env], [argv, env]) && !session.channel;
}

/** One run of a nested agent. */
class NestedAgentRun {
  readonly #run: PaneRun;
  readonly #host: AgentHost;
  #directory: string | undefined;
  #foreground = '';
  #foregroundCache = { checkedAt: Number.NEGATIVE_INFINITY, isInForeground: true };
  #endPromise: Promise<void> | undefined;

  constructor(
    private readonly pane: Pane,
    private readonly pid: number,
    kind: string,
    private readonly agentFactory: AgentFactory,
  ) {
    this.#run = pane.beginNestedRun(kind);
    this.#host = agentFactory.createAgentHost(pane, this.#run);
    const onOutput = throttle(() => void this.checkForeground(), FOREGROUND_CHECK_INTERVAL_MS, {
      edges: ['trailing'],
    });
    pane.terminal.on('output', onOutput);
    this.#run.ended.addEventListener('abort', () => {
      pane.terminal.off('output', onOutput);
      pane.setBadge('job', undefined);
    });
  }

  /** Resolves to the invocation for the shim to exec, or to undefined if it is unchanged. */
  async start(agent: AgentAdapter, invocation: CommandInvocation): Promise<CommandInvocation | undefined> {
    const launch = this.agentFactory.buildLaunchConfig(this.pane, invocation);
    this.#directory = launch.dataDirectory;
    const session = await agent.startSession(launch, this.#host);
    if (this.#run.ended.aborted || isInvocationUnchanged(session, launch)) {
      await Promise.all([session.stop(), this.end()]);
      return undefined;
    }
    // A suspended agent's input box is still on screen, but what is typed would go to the shell.
    const readInputBox = session.typing.readInputBox.bind(session.typing);
    session.typing.readInputBox = () => (this.#isInForeground() ? readInputBox() : undefined);
    this.#run.session = session;
    this.pane.emit('change');
    return { argv: session.argv, env: session.env };
  }

  async checkForeground(): Promise<void> {
    if (this.#run.ended.aborted) return this.#endPromise;
    if (!isProcessRunning(this.pid)) return this.end();
    const foreground = this.pane.terminal.getForegroundProcessName();
    if (foreground === this.#foreground) return;
    this.#foreground = foreground;
    const isInForeground = this.#isInForeground(0);
    this.#host.setState('job', isInForeground ? undefined : 'unknown');
    this.pane.setBadge('job', isInForeground ? undefined : 'suspended');
  }

  async end(): Promise<void> {
    if (this.#run.ended.aborted) return this.#endPromise;
    this.#host.failInFlightMessages('the agent exited');
    this.pane.updateRecord({ nestedAgent: undefined, conversation: undefined });
    this.#endPromise = this.pane.endNestedRun();
    await this.#endPromise;
    if (this.#directory) rmSync(this.#directory, { recursive: true, force: true });
  }

  #isInForeground(maxAgeMs = FOREGROUND_CACHE_MS): boolean {
    if (performance.now() - this.#foregroundCache.checkedAt >= maxAgeMs)
      this.#foregroundCache = {
        isInForeground: isForegroundProcess(this.pid, this.pane.terminal.pid ?? 0),
        checkedAt: performance.now(),
      };
    return this.#foregroundCache.isInForeground;
  }
}

/** Turns a command pane into an agent pane while an agent that the user started in it runs. */
export class NestedAgentManager {
  readonly #runs = new WeakMap<Pane, NestedAgentRun>();

  constructor(private readonly agentFactory: AgentFactory) {}

  /** Resolves to the invocation for the shim to exec, or to undefined if it is unchanged. */
  async adoptAgent(
    pane: Pane,
    { pid, cwd, argv, env }: NestedAgentInvocation,
  ): Promise<CommandInvocation | undefined> {
    await this.#runs.get(pane)?.checkForeground();
    const agent = this.agentFactory.resolveAgent({ ...pane.record.spec, agent: undefined }, argv[0] ?? '');
    // An editor or a tmux started from the pane inherits its variables, but has terminals of its own.
    const isInPaneTerminal =
      pane.run && pane.capabilities.hostsNestedAgents && isForegroundProcess(pid, pane.terminal.pid ?? 0);
    if (!isInPaneTerminal || agent.capabilities.hostsNestedAgents) return undefined;
    if (!isDeepStrictEqual(pane.record.nestedAgent?.argv, argv))
      pane.updateRecord({
        nestedAgent: { id: randomBytes(4).toString('hex'), argv, cwd },
        conversation: undefined,
      });
    const nestedRun = new NestedAgentRun(pane, pid, agent.kind, this.agentFactory);
    this.#runs.set(pane, nestedRun);
    return nestedRun.start(agent, { argv, env }).catch(async (error) => {
      await nestedRun.end();
      throw error;
    });
  }
}
