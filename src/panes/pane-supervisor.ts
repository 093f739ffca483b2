import { setTimeout as delay } from 'node:timers/promises';
import type { AgentAdapter, AgentHost, Environment, LaunchConfig } from '../agents/contract';
import { withPaneTag } from '../ipc/pane-origin';
import { describeError, UsageError } from '../lib/errors';
import { formatSingleLine } from '../lib/text/escape-characters';
import { findNameError } from '../workspace/pane-names';
import { type CommandInvocation, resolveCommandLine } from './command-line';
import { NestedAgentManager } from './nested-agent-manager';
import { OrphanReaper } from './orphan-reaper';
import { type Pane, type PaneRun, STOPPED_EXIT } from './pane';
import type { PaneRegistry } from './pane-registry';
import type { PaneSpec } from './pane-spec';
import { resumeAfterSuspend } from './resume-after-suspend';
import { isPlainShell } from './shims';

const MAX_PANES = 64;

/** The maximum time that a caller awaits a start, which can block on the human's answer. */
const START_TIMEOUT_MS = 3000;
/** Releases the held starts if the terminal never answers the color queries. */
const START_HOLD_TIMEOUT_MS = 1000;

/** The supervisor's only access to agent adapters, which keeps it independent of vendors. */
export type AgentFactory = {
  resolveAgent(spec: PaneSpec, program: string): AgentAdapter;
  buildLaunchConfig(pane: Pane, invocation: CommandInvocation): LaunchConfig;
  /** The variables by which the processes of `pane` find the server and identify themselves. */
  getIdentityVariables(pane: Pane): Environment;
  createAgentHost(pane: Pane, run: PaneRun): AgentHost;
};

/** Creates what a new pane needs and returns the spec that uses it. `rollback` runs if the panes are refused. */
type BeforeCreateHook = (
  spec: PaneSpec,
  env: Environment,
  rollback: AsyncDisposableStack,
) => Promise<PaneSpec>;

/** Opens, starts, restarts and closes panes. */
export class PaneSupervisor {
  readonly beforeCreateHooks: BeforeCreateHook[] = [];
  /** Run in order before the program is spawned, while the pane is `starting`. A rejection fails the start. */
  readonly beforeSpawnHooks: ((pane: Pane, env: Environment, ended: AbortSignal) => Promise<void>)[] = [];
  readonly nestedAgents: NestedAgentManager;
  readonly #orphanReaper = new OrphanReaper();
  #startGate: Promise<void> | undefined;
  #openStartGate = (): void => {};

  constructor(
    private readonly paneRegistry: PaneRegistry,
    private readonly agentFactory: AgentFactory,
  ) {
    this.nestedAgents = new NestedAgentManager(agentFactory);
    paneRegistry.on('add', (pane) => {
      resumeAfterSuspend(pane);
      pane.terminal.on('exit', ({ code, signal }) => {
        this.#updateOrphanReaper();
        if (code && pane.run?.retry?.()) return;
        const summary = signal ? `signal ${signal}` : `status ${code}`;
        void pane.endRun({ summary, failed: Boolean(signal || code) });
      });
    });
  }

  /** Defers every start until `releaseStarts`, because a program queries the terminal's colors only at startup. */
  holdStarts(): void {
    this.#startGate = new Promise((release) => {
      this.#openStartGate = release;
    });
    setTimeout(() => this.releaseStarts(), START_HOLD_TIMEOUT_MS).unref();
  }

  releaseStarts(): void {
    this.#startGate = undefined;
    this.#openStartGate();
  }

  /** Opens all of `requestedSpecs`, or none if one is invalid. A dormant pane of the same name is reused. */
  async openPanes(requestedSpecs: readonly PaneSpec[], env: Environment): Promise<Pane[]> {
    this.validateNames(requestedSpecs);
    // A hook can change `cwd`, so only a command that does not depend on it can be checked before the hooks run.
    const portableSpecs = requestedSpecs.filter(({ run, worktree }) => worktree && !/[/`$]/.test(run));
    await Promise.all(portableSpecs.map((spec) => this.#resolveSpec(spec, env)));
    await using rollback = new AsyncDisposableStack();
    const specs: PaneSpec[] = [];
    for (let spec of requestedSpecs) {
      for (const hook of this.beforeCreateHooks) spec = await hook(spec, env, rollback);
      specs.push(spec);
    }
    const prepared = await Promise.all(specs.map((spec) => this.#resolveSpec(spec, env)));
    this.validateNames(specs);
    rollback.move();
    const opened = prepared.map(({ spec, agent, invocation }) => {
      const dormant = this.paneRegistry.findByName(spec.name);
      const { conversation, nestedAgent } = dormant?.record.spec.run === spec.run ? dormant.record : {};
      dormant?.updateRecord({ spec, agent: agent.kind, conversation, nestedAgent });
      return { pane: dormant ?? this.paneRegistry.addPane(spec, agent.kind), agent, invocation };
    });
    for (const { pane } of opened) this.paneRegistry.resolvePaneReferences(pane);
    // Every pane is registered before any starts, so each briefing lists all colleagues.
    await Promise.all(
      opened.map(({ pane, agent, invocation }) => this.#startPane(pane, agent, invocation, env)),
    );
    return opened.map(({ pane }) => pane);
  }

  /** Throws if a name in `specs` is invalid or in use, or if the pane count would exceed `MAX_PANES`. */
  validateNames(specs: readonly Pick<PaneSpec, 'name'>[]): void {
    const usedNames = this.paneRegistry.all.filter((pane) => !pane.isDormant).map(({ name }) => name);
    for (const { name } of specs) {
      const nameError = findNameError(name, usedNames);
      if (nameError) throw new UsageError(nameError);
      usedNames.push(name);
    }
    if (usedNames.length > MAX_PANES) throw new UsageError(`A workspace holds at most ${MAX_PANES} panes.`);
  }

  /** Resumes the agents of a server that was stopped. Plain commands wait for a key, since they may not be safe to repeat. */
  async restorePanes(env: Environment): Promise<void> {
    const unstartedPanes = this.paneRegistry.all.filter((pane) => !pane.env);
    for (const pane of unstartedPanes) pane.env = env;
    const resumablePanes = unstartedPanes.filter(
      ({ capabilities, record }) =>
        capabilities.isResumable || (record.nestedAgent && isPlainShell(record.spec.run.split(/\s+/))),
    );
    for (const { terminal, record } of unstartedPanes.filter((pane) => !resumablePanes.includes(pane)))
      terminal.emulator.write(`Press Enter to run this again: ${formatSingleLine(record.spec.run)}\r\n`);
    await Promise.all(
      resumablePanes.map((pane) =>
        this.restartPane(pane).catch((error) => {
          pane.beginRun(pane.agent);
          return this.#failStart(pane, error);
        }),
      ),
    );
  }

  async restartPane(pane: Pane): Promise<void> {
    const env = pane.env ?? {};
    const { agent, invocation } = await this.#resolveSpec(pane.record.spec, env);
    pane.isRestarting = true;
    try {
      await this.stopPane(pane);
    } finally {
      pane.isRestarting = false;
    }
    if (!pane.run && this.paneRegistry.findById(pane.id)) await this.#startPane(pane, agent, invocation, env);
  }

  /** Ends the pane's processes and keeps the pane. */
  async stopPane(pane: Pane): Promise<void> {
    await Promise.all([pane.endRun(STOPPED_EXIT), pane.terminal.terminate()]);
  }

  async closePane(pane: Pane): Promise<void> {
    await this.stopPane(pane);
    this.paneRegistry.removePane(pane);
  }

  async #resolveSpec(spec: PaneSpec, env: Environment) {
    const invocation = await resolveCommandLine(spec.run, spec.cwd, { ...env, ...spec.env });
    return { spec, invocation, agent: this.agentFactory.resolveAgent(spec, invocation.argv[0] ?? '') };
  }

  async #startPane(
    pane: Pane,
    agent: AgentAdapter,
    invocation: CommandInvocation,
    env: Environment,
  ): Promise<void> {
    pane.env = env;
    const run = pane.beginRun(agent.kind);
    const started = this.#launchSession(pane, run, agent, invocation).catch(async (error) => {
      if (!run.ended.aborted) await this.#failStart(pane, error);
    });
    if (!this.#startGate) await Promise.race([started, delay(START_TIMEOUT_MS, undefined, { ref: false })]);
  }

  async #launchSession(
    pane: Pane,
    run: PaneRun,
    agent: AgentAdapter,
    invocation: CommandInvocation,
  ): Promise<void> {
    await this.#startGate;
    const env = { ...invocation.env, ...this.agentFactory.getIdentityVariables(pane) };
    for (const hook of this.beforeSpawnHooks) await hook(pane, env, run.ended);
    if (run.ended.aborted) return;
    const launch = this.agentFactory.buildLaunchConfig(pane, invocation);
    const host = this.agentFactory.createAgentHost(pane, run);
    const session = await agent.startSession(launch, host);
    if (run.ended.aborted) return session.stop();
    run.session = session;
    const spawnProgram = (): void => {
      withPaneTag(launch.env, () =>
        pane.terminal.spawn({ argv: session.argv, cwd: launch.cwd, env: session.env }),
      );
      pane.flushBufferedInput();
      this.#updateOrphanReaper();
      pane.emit('change');
    };
    run.retry = () => {
      if (!session.shouldRetryStart?.()) return false;
      host.log('respawning after a startup race');
      spawnProgram();
      return true;
    };
    spawnProgram();
  }

  #updateOrphanReaper(): void {
    this.#orphanReaper.setSessionLeaders(this.paneRegistry.all.flatMap(({ terminal }) => terminal.pid ?? []));
  }

  #failStart(pane: Pane, error: unknown): Promise<void> {
    pane.terminal.emulator.write(`\r\nhuddle: ${formatSingleLine(describeError(error), 2000)}\r\n`);
    return pane.endRun({ summary: 'could not start', failed: true });
  }
}
