import * as z from 'zod';
import { describeError } from '../../lib/errors';
import type { AgentHost, DeliveryChannel, LaunchConfig } from '../contract';
import { OpencodeClient } from './client';
import type { OpencodeEndpoint } from './endpoint';
import { readScreenState, reportScreenState } from './screen';
import { MAX_PIGGYBACK_LENGTH, OpencodeSessionController } from './session-controller';
import { OpencodeView } from './tui-plugin';
import { LOWER_BOUND_REASON } from './usage';

export const NO_SERVER_WARNING = 'no server: messages are typed';
const NO_PLUGIN_WARNING = 'no plugin: messages are typed';

type ComponentStatus = 'awaited' | 'up' | 'missing';

/** Manages the connections to opencode's HTTP server and TUI plugin, and the fallback when either is missing. */
export class OpencodeConnection {
  readonly #stopController = new AbortController();
  readonly #client: OpencodeClient;
  readonly #controller: OpencodeSessionController;
  #serverStatus: ComponentStatus = 'awaited';
  #pluginStatus: ComponentStatus = 'awaited';
  #connecting: Promise<void> | undefined;
  #hasStarted = false;

  /** `opensSession` means that the command line opens a session, so messages are deferred until it is visible. */
  constructor(
    launch: LaunchConfig,
    private readonly host: AgentHost,
    endpoint: OpencodeEndpoint,
    private readonly opensSession: boolean,
    private readonly fallbackWarning: string | undefined,
  ) {
    this.#client = new OpencodeClient(endpoint, this.#stopController.signal);
    this.#controller = new OpencodeSessionController(launch, host, this.#client);
    this.#reportStatus();
  }

  readonly channel: DeliveryChannel = {
    checkAvailability: () => {
      const { view } = this.#controller.tui;
      if (this.#serverStatus !== 'up' || this.#pluginStatus !== 'up') return 'closed';
      if (!view || view.loading) return { reason: 'starting' };
      return view.model ? 'open' : { reason: 'logged out' };
    },
    sendPayload: (payload) => this.#controller.sendPayload(payload),
  };

  get providesReceipts(): boolean {
    return this.#serverStatus === 'up';
  }

  get hasTuiStarted(): boolean {
    return this.#connecting !== undefined;
  }

  onOutput(): void {
    const { screen } = this.host;
    // The server listens before the TUI enables bracketed paste. Until then, another process may own the port.
    if (screen.bracketedPaste) void this.#connect();
    if (this.#serverStatus === 'missing') reportScreenState(this.host);
    // opencode draws its input box only after its plugins have loaded.
    if (this.#pluginStatus === 'awaited' && readScreenState(screen)) {
      this.#pluginStatus = 'missing';
      this.#reportStatus();
    }
  }

  async handlePluginRequest(path: string, body: unknown): Promise<unknown> {
    const { tui } = this.#controller;
    if (path === '/prompt') {
      const { session } = z.object({ session: z.string() }).parse(body);
      // The TUI reports the new session slightly later, and a message in that interval would create a second one.
      if (tui.view && !tui.view.session) this.#controller.handleView({ ...tui.view, session });
      return this.providesReceipts
        ? { text: this.host.takePiggybackMessages(MAX_PIGGYBACK_LENGTH)?.text }
        : {};
    }
    if (path === '/view') this.#controller.handleView(OpencodeView.parse(body));
    this.#pluginStatus = path === '/unsupported' ? 'missing' : 'up';
    // The TUI blocks on this response, so no event is emitted before the subscription is open.
    await this.#connect();
    this.#reportStatus();
    return {};
  }

  stop(): void {
    this.#stopController.abort();
    this.#controller.stop();
  }

  #connect(): Promise<void> {
    this.#connecting ??= this.#client.subscribeToEvents().then(
      (events) => {
        this.#serverStatus = 'up';
        this.host.setState('server', 'idle');
        this.host.reportMetadata({ metering: { lowerBound: LOWER_BOUND_REASON } });
        this.#reportStatus();
        this.#consumeEvents(events).catch((error) => this.#handleDisconnect(error));
      },
      (error) => this.#handleDisconnect(error),
    );
    return this.#connecting;
  }

  async #consumeEvents(events: Awaited<ReturnType<OpencodeClient['subscribeToEvents']>>): Promise<void> {
    for await (const envelope of events) await this.#controller.handleEvent(envelope);
    throw new Error('The event stream closed.');
  }

  #handleDisconnect(error: unknown): void {
    if (this.#stopController.signal.aborted) return;
    this.host.log(`opencode's server is unreachable: ${describeError(error)}`);
    this.#serverStatus = 'missing';
    this.#controller.closeDialogs();
    this.host.setState('server', readScreenState(this.host.screen) ?? 'unknown');
    this.#reportStatus();
  }

  #getWarning(): string | undefined {
    if (this.#serverStatus === 'missing') return NO_SERVER_WARNING;
    return this.#pluginStatus === 'missing' ? NO_PLUGIN_WARNING : this.fallbackWarning;
  }

  #reportStatus(): void {
    const { view, hasLeftHome } = this.#controller.tui;
    const isViewReady = view?.loading === false && (hasLeftHome || !this.opensSession || !view.model);
    this.#hasStarted ||=
      this.#serverStatus !== 'awaited' && (isViewReady || this.#pluginStatus === 'missing');
    this.host.reportMetadata({ warning: this.#getWarning() });
    this.host.setState('start', this.#hasStarted ? undefined : 'starting');
    this.host.scheduleDelivery();
  }
}
