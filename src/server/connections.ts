import type { Socket } from 'node:net';
import * as z from 'zod';
import {
  requireAttachAllowed,
  requireAuthenticatedPane,
  resolveCaller,
  type ServerIdentity,
} from '../actions/authorization';
import { EnvironmentArg } from '../actions/panes';
import { type HelloReply, PROTOCOL_VERSION, readJsonLine, writeJsonLine } from '../ipc/handshake';
import { computePaneTag } from '../ipc/pane-origin';
import { formatRestartAdvice, getBuildId } from '../ipc/version';
import { describeError, UserError } from '../lib/errors';
import { getPeerPid } from '../lib/libc';
import { findProcessTag, hasProcessEntry } from '../lib/process-tag';
import type { Pane } from '../panes/pane';
import type { TuiServices } from '../tui/actions/view-action';
import type { ClientRegistry } from './client-registry';
import { MAX_HOOK_BYTES } from './hook-server';
import { type AttachHandler, serveRpc } from './rpc-server';

const MAX_HELLO_BYTES = 4096;
const HELLO_TIMEOUT_MS = 30_000;

const HelloSchema = z.object({
  protocol: z.number(),
  purpose: z.string(),
  secret: z.string().optional(),
  ticket: z.string().optional(),
  paneTag: z.string().optional(),
});

const HookRequestSchema = z.object({ payload: z.unknown(), variables: EnvironmentArg });

async function serveHook(pane: Pane, socket: Socket): Promise<void> {
  const { payload, variables } = HookRequestSchema.parse(await readJsonLine(socket, MAX_HOOK_BYTES));
  const disconnectController = new AbortController();
  const abort = (): void => disconnectController.abort();
  socket.once('close', abort).resume();
  const response = await pane.session?.onHook?.(payload, variables, disconnectController.signal);
  socket.off('close', abort);
  writeJsonLine(socket, response ?? {});
  socket.end();
}

export type ConnectionContext = ServerIdentity & {
  readonly services: TuiServices;
  readonly clientRegistry: ClientRegistry;
};

type AcceptedConnection = { readonly isPane: boolean; serve(): void | Promise<void> };

/** The tag of the process at the other end of `socket`, from the kernel, so that it does not depend on the client. */
function findPeerTag(socket: Socket): string | undefined {
  const pid = getPeerPid(socket);
  if (!pid) return undefined;
  const tag = findProcessTag(pid);
  if (tag || hasProcessEntry(pid)) return tag;
  throw new UserError(`The process that connected (pid ${pid}) exited before it could be identified.`);
}

/** Identifies the caller and selects the handler for `hello.purpose`. Throws if the connection is refused. */
function acceptConnection(context: ConnectionContext, socket: Socket, line: unknown): AcceptedConnection {
  const { services, clientRegistry, socketPath } = context;
  const hello = HelloSchema.safeParse(line).data;
  if (!hello) throw new UserError('That is not a huddle client.');
  const { protocol, purpose, secret } = hello;
  if (protocol !== PROTOCOL_VERSION) {
    throw new UserError(
      `This workspace is run by another version of huddle, and its panes are untouched. Use that version. To run this one instead, ${formatRestartAdvice(process.pid)}.`,
    );
  }
  const paneTag =
    findPeerTag(socket) ?? hello.paneTag ?? (secret ? computePaneTag(socketPath, secret) : undefined);
  const caller = resolveCaller(paneTag, services.paneRegistry.all, context);
  const isPane = caller.kind === 'pane';
  switch (purpose) {
    case 'screen': {
      requireAttachAllowed(caller);
      const attach = clientRegistry.redeemAttachToken(hello.ticket);
      return { isPane, serve: () => attach(socket) };
    }
    case 'rpc': {
      const onAttach: AttachHandler = (rpc, params) => {
        requireAttachAllowed(caller);
        return clientRegistry.issueAttachToken(rpc, params);
      };
      return { isPane, serve: () => serveRpc(services, socket, caller, onAttach) };
    }
    case 'hook': {
      const pane = requireAuthenticatedPane(caller, secret);
      return { isPane, serve: () => serveHook(pane, socket) };
    }
    case 'mcp': {
      const pane = requireAuthenticatedPane(caller, secret);
      return { isPane, serve: async () => (await import('./mcp')).serveMcp(services, pane, socket) };
    }
    default:
      throw new UserError(`Unknown connection purpose "${purpose}". Expected rpc, screen, hook or mcp.`);
  }
}

export async function serveConnection(context: ConnectionContext, socket: Socket): Promise<void> {
  // An error is followed by `close`, which every reader handles.
  socket.on('error', () => {});
  socket.setTimeout(HELLO_TIMEOUT_MS, () => socket.destroy());
  try {
    const { isPane, serve } = acceptConnection(context, socket, await readJsonLine(socket, MAX_HELLO_BYTES));
    socket.setTimeout(0);
    writeJsonLine(socket, { build: getBuildId(), isPane } satisfies HelloReply);
    await serve();
  } catch (error) {
    if (!(error instanceof UserError || error instanceof SyntaxError)) {
      context.services.log(`connection failed: ${(error as Error).stack}`);
    }
    writeJsonLine(socket, { error: describeError(error) });
    socket.destroySoon();
  }
}
