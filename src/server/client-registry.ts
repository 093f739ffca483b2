import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { MessageConnection } from 'vscode-jsonrpc/node';
import * as z from 'zod';
import type { AttachedTerminal } from '../actions/action';
import { EnvironmentArg } from '../actions/panes';
import { openDevice } from '../ipc/device';
import type { AttachRequest, EncodedLeaveNotification, LeaveNotification } from '../ipc/rpc';
import { clamp } from '../lib/clamp';
import { describeError, UserError } from '../lib/errors';
import type { TuiServices } from '../tui/actions/view-action';
import { showToast } from '../tui/store/view';
import type { TuiController } from '../tui/tui-controller';
import { workspacePathsCodec } from '../workspace/paths-codec';

/** Clamped to more cells than any real terminal has, so that a wrong size cannot exhaust memory. */
const Dimension = z.int().transform((cells) => clamp(cells, 1, 2000));
const Size = z.object({ cols: Dimension, rows: Dimension });
const AttachParams: z.ZodType<AttachRequest> = z.object({
  size: Size,
  env: EnvironmentArg,
  cwd: z.string(),
  device: z.object({ path: z.string(), identity: z.string(), pid: z.int().positive() }).optional(),
});
const EditFailure = z.object({ notice: z.string() });

const TERMINAL_LOST_MESSAGE =
  'Detached, since huddle no longer had the terminal. Run huddle to attach again.';

/**
 * The attached clients. Each has an `rpc` connection for control and a `screen` connection, which carries the
 * terminal's bytes unless the server can use the device itself.
 */
export class ClientRegistry {
  readonly #pendingAttachments = new Map<string, AttachRequest & { readonly rpc: MessageConnection }>();
  readonly #attachedTerminals = new Set<AttachedTerminal>();
  #tuiController: Promise<TuiController> | undefined;

  constructor(private readonly services: TuiServices) {}

  /** Loads Ink on demand, so that a workspace that is never attached does not load it. */
  loadTui(): Promise<TuiController> {
    this.#tuiController ??= import('../tui/host/yoga')
      .then(({ prepareYoga }) => prepareYoga())
      .then(() => import('../tui/tui-controller'))
      .then(({ TuiController }) => new TuiController(this.services));
    return this.#tuiController;
  }

  async issueAttachToken(rpc: MessageConnection, params: unknown): Promise<string> {
    const attachRequest = AttachParams.parse(params);
    const attachToken = randomUUID();
    this.#pendingAttachments.set(attachToken, { ...attachRequest, rpc });
    rpc.onDispose(() => this.#pendingAttachments.delete(attachToken));
    return attachToken;
  }

  /** Consumes the attach token, and returns a function that attaches the `screen` connection. */
  redeemAttachToken(attachToken = ''): (stream: Socket) => Promise<void> {
    const attachment = this.#pendingAttachments.get(attachToken);
    if (!attachment) throw new UserError('The attach token is unknown or has been used.');
    this.#pendingAttachments.delete(attachToken);
    return (stream) => this.#attachClient(stream, attachment);
  }

  detachAll(leave: LeaveNotification): void {
    for (const terminal of this.#attachedTerminals) terminal.leave(leave);
  }

  async #attachClient(socket: Socket, attachment: AttachRequest & { rpc: MessageConnection }): Promise<void> {
    const { rpc, size, env, cwd } = attachment;
    let latestSize = size;
    let resize: (size: AttachRequest['size']) => void = () => {};
    rpc.onNotification('resize', (params) => {
      latestSize = Size.parse(params);
      resize(latestSize);
    });
    rpc.onNotification('editFailed', (params) =>
      showToast(this.services.view, EditFailure.parse(params).notice, true),
    );
    rpc.onDispose(() => socket.destroy());
    const tuiController = await this.loadTui().catch(async (error) => {
      const message = `The huddle server cannot draw the screen, and its panes are untouched: ${describeError(error)}`;
      await rpc.sendNotification('leave', { message, isFailure: true } satisfies EncodedLeaveNotification);
      throw error;
    });
    if (socket.destroyed) return;
    const device = attachment.device && openDevice(attachment.device);
    const stream = device ?? socket;

    async function runClientEditor<Result>(method: 'edit' | 'openFile', params: object): Promise<Result> {
      client.suspend();
      // The rest of a frame must not be written to the editor's screen.
      await new Promise((resolve) => stream.write('', resolve));
      return rpc.sendRequest<Result>(method, params).finally(() => client.resume());
    }

    const terminal: AttachedTerminal = {
      env,
      cwd,
      leave(leave) {
        releaseTerminal();
        const encoded: EncodedLeaveNotification = {
          ...leave,
          next: leave.next && workspacePathsCodec.encode(leave.next),
        };
        rpc.sendNotification('leave', encoded).catch(() => {});
      },
      editText: async (text) => (await runClientEditor<string | null>('edit', { text })) ?? undefined,
      openFile: async (location) => void (await runClientEditor('openFile', location)),
    };
    const client = tuiController.attach({ stream, size: latestSize, env }, terminal);
    resize = (newSize) => client.resize(newSize);
    this.#attachedTerminals.add(terminal);
    const releaseTerminal = (): void => {
      if (!this.#attachedTerminals.delete(terminal)) return;
      tuiController.detach(client);
      device?.destroy();
    };
    socket.once('end', releaseTerminal).once('close', releaseTerminal).resume();
    device?.once(
      'close',
      () => this.#attachedTerminals.has(terminal) && terminal.leave({ message: TERMINAL_LOST_MESSAGE }),
    );
    // Not awaited, so that a pane which fails to restore does not disconnect this terminal.
    void this.services.paneSupervisor.restorePanes(env);
  }
}
