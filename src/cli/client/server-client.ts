import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { connect as connectSocket, type Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { type MessageConnection, ResponseError } from 'vscode-jsonrpc/node';
import type { ActionArgs, ActionResult, DeclaredAction } from '../../actions';
import type { demoActions } from '../../demo/actions';
import {
  connectToServer,
  SECRET_VARIABLE,
  type ServerConnection,
  SOCKET_VARIABLE,
  STARTUP_OK,
} from '../../ipc/handshake';
import { findPaneOrigin } from '../../ipc/pane-origin';
import { createRpcConnection } from '../../ipc/rpc';
import { detectVersionMismatch, type VersionMismatch } from '../../ipc/version';
import { spawnChild } from '../../lib/child-process';
import { UsageError, UserError } from '../../lib/errors';
import { getEntryPointCommand } from '../../lib/runtime/entry-points';
import { SERVER_NODE_FLAGS } from '../../lib/runtime/v8-tuning';
import {
  assertPrivateDirectory,
  createPrivateDirectory,
  getDatabasePath,
  getLogPath,
  getSocketPath,
  resolveWorkspacePaths,
  type WorkspacePaths,
} from '../../workspace/paths';

type CliAction = DeclaredAction | (typeof demoActions)[number];

const MAX_START_ATTEMPTS = 40;

/** The pane that this process descends from, if any. */
export const paneOrigin = findPaneOrigin();

/** The global options. `quiet` suppresses the version mismatch notice. */
export type WorkspaceTarget = { readonly workspace?: string; readonly quiet?: boolean };

/** A connection to one workspace's server. */
export class ServerClient {
  readonly rpc: MessageConnection;
  /** The server treats this process as one of its panes. */
  readonly isPane: boolean;
  readonly #socket: Socket;

  constructor(
    readonly socketPath: string,
    { socket, isPane = false }: Pick<ServerConnection, 'socket' | 'isPane'>,
    readonly versionMismatch?: VersionMismatch,
  ) {
    this.isPane = isPane;
    this.#socket = socket;
    this.rpc = createRpcConnection(socket);
    this.rpc.listen();
  }

  call<Name extends CliAction['name']>(
    name: Name,
    args: ActionArgs<Name, CliAction>,
  ): Promise<ActionResult<Name, CliAction>> {
    return this.request(name, args);
  }

  async request<Result>(method: string, params: unknown): Promise<Result> {
    try {
      return await this.rpc.sendRequest<Result>(method, params);
    } catch (error) {
      if (error instanceof ResponseError && error.code === 2) throw new UsageError(error.message);
      if (error instanceof ResponseError && error.code === 1) throw new UserError(error.message);
      throw new UserError('The huddle server went away before it answered.');
    }
  }

  /** Opens the connection that carries the terminal's bytes. Undefined if the server has stopped. */
  async connectScreen(attachToken: string): Promise<Socket | undefined> {
    const hello = { purpose: 'screen', ticket: attachToken, paneTag: paneOrigin?.paneTag } as const;
    return (await connectToServer(this.socketPath, hello))?.socket;
  }

  close(): void {
    this.#socket.destroy();
  }
}

export function getEnvironment(): Record<string, string> {
  return { ...process.env } as Record<string, string>;
}

/** Cached by workspace name, since resolving the paths runs git and a command needs them several times. */
const pathsCache = new Map<string | undefined, WorkspacePaths>();

export function resolveTargetPaths({ workspace }: WorkspaceTarget): WorkspacePaths {
  const paths = pathsCache.get(workspace) ?? resolveWorkspacePaths(process.cwd(), workspace);
  pathsCache.set(workspace, paths);
  assertPrivateDirectory(paths.socketDirectory);
  return paths;
}

/** Inside a pane, a command goes to that pane's workspace, unless `workspace` names one or that server has stopped. */
async function connectToPaneServer({ workspace }: WorkspaceTarget): Promise<ServerClient | undefined> {
  if (workspace !== undefined || !paneOrigin?.socketPath) return undefined;
  const { socketPath, paneTag } = paneOrigin;
  const connection = await connectToServer(socketPath, { purpose: 'rpc', paneTag });
  return connection && new ServerClient(socketPath, connection);
}

async function connectToWorkspace(paths: WorkspacePaths, quiet = false): Promise<ServerClient | undefined> {
  const connection = await connectToServer(getSocketPath(paths), {
    purpose: 'rpc',
    paneTag: paneOrigin?.paneTag,
  });
  if (!connection) return undefined;
  const mismatch = detectVersionMismatch(paths, connection.build);
  // An agent in a pane might follow the advice, which is to kill the server.
  if (mismatch && !quiet && !paneOrigin)
    console.error(`huddle: ${mismatch.finding}. To run this version, ${mismatch.remedy}.`);
  return new ServerClient(getSocketPath(paths), connection, mismatch);
}

/** False if that is uncertain, as when a sandbox denies the connection. */
async function hasServerStopped(socketPath: string): Promise<boolean> {
  const socket = connectSocket(socketPath);
  try {
    await once(socket, 'connect');
    return false;
  } catch (error) {
    return ['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    socket.destroy();
  }
}

async function checkServerStart(paths: WorkspacePaths): Promise<void> {
  if (!paneOrigin) return;
  const { paneTag, socketPath } = paneOrigin;
  const { requireServerStartAllowed } = await import('../../actions/authorization');
  const hasOriginStopped = socketPath !== undefined && (await hasServerStopped(socketPath));
  requireServerStartAllowed(paneTag, hasOriginStopped, getSocketPath(paths));
}

function createStartError(paths: WorkspacePaths): UserError {
  return new UserError(`The huddle server did not start: see ${getLogPath(paths)}.`);
}

async function startServer(paths: WorkspacePaths, willAttach: boolean): Promise<void> {
  await checkServerStart(paths);
  const [node, server] = getEntryPointCommand('server');
  const {
    [SECRET_VARIABLE]: _secret,
    [SOCKET_VARIABLE]: _socket,
    NO_COLOR: _noColor,
    ...env
  } = getEnvironment();
  createPrivateDirectory(paths.dataDirectory);
  // Node's own crash output goes to the log too.
  const logDescriptor = openSync(getLogPath(paths), 'a', 0o600);
  const child = spawnChild(
    node,
    [
      ...SERVER_NODE_FLAGS,
      server,
      willAttach ? 'attached' : 'detached',
      JSON.stringify(paths),
      ...(paneOrigin ? [paneOrigin.paneTag] : []),
    ],
    {
      cwd: '/',
      detached: true,
      stdio: ['ignore', 'ignore', logDescriptor, 'pipe'],
      // Ink renders in 24-bit colour, which the renderer reduces for each terminal. Panes do not inherit `env`.
      env: { ...env, FORCE_COLOR: '3' },
    },
  );
  child.unref();
  closeSync(logDescriptor);
  const startupResult = await text(child.stdio[3] as Readable);
  if (startupResult !== STARTUP_OK)
    throw startupResult ? new UserError(startupResult) : createStartError(paths);
}

export async function connectOrStartWorkspace(
  paths: WorkspacePaths,
  { willAttach = false, quiet = false } = {},
): Promise<ServerClient> {
  for (let attempt = 0; attempt < MAX_START_ATTEMPTS; attempt += 1) {
    const client = await connectToWorkspace(paths, quiet);
    if (client) return client;
    // Two servers that start together can both fail to take the database lock, so retries are jittered.
    if (attempt > 0) await delay(Math.random() * 100);
    await startServer(paths, willAttach);
  }
  throw createStartError(paths);
}

export async function connectIfRunning(target: WorkspaceTarget): Promise<ServerClient | undefined> {
  return (await connectToPaneServer(target)) ?? connectToWorkspace(resolveTargetPaths(target), target.quiet);
}

export async function connectOrStart(
  target: WorkspaceTarget,
  options?: { willAttach: boolean },
): Promise<ServerClient> {
  return (
    (await connectToPaneServer(target)) ??
    connectOrStartWorkspace(resolveTargetPaths(target), { ...options, quiet: target.quiet })
  );
}

export async function connectOrThrow(target: WorkspaceTarget): Promise<ServerClient> {
  const client = await connectIfRunning(target);
  if (client) return client;
  const description = target.workspace === undefined ? 'for this directory' : `called ${target.workspace}`;
  throw new UserError(`No workspace ${description} is running: start one with huddle or huddle up.`);
}

export function isWorkspaceStored(target: WorkspaceTarget): boolean {
  return existsSync(getDatabasePath(resolveTargetPaths(target)));
}

/** For reading stored data, such as messages. Starts a server if necessary, which exits with its last client. */
export async function connectForStoredData(target: WorkspaceTarget): Promise<ServerClient> {
  return (
    (await connectIfRunning(target)) ??
    (isWorkspaceStored(target) ? connectOrStart(target) : connectOrThrow(target))
  );
}

/** Calls one action, then closes the connection. */
export async function callOnce<Name extends CliAction['name']>(
  pendingClient: Promise<ServerClient>,
  name: Name,
  args: ActionArgs<Name, CliAction>,
): Promise<ActionResult<Name, CliAction>> {
  const client = await pendingClient;
  return client.request<ActionResult<Name, CliAction>>(name, args).finally(() => client.close());
}
