import { once } from 'node:events';
import { closeSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { createServer } from 'node:net';
import { SOCKET_VARIABLE, STARTUP_OK } from '../ipc/handshake';
import { linkSocket } from '../ipc/pane-origin';
import { describeError } from '../lib/errors';
import { scheduleV8Tuning } from '../lib/runtime/v8-tuning';
import { Database, DatabaseLockedError } from '../storage/database';
import type { StoredServerRecord } from '../storage/schemas/workspace';
import { showToast } from '../tui/store/view';
import {
  createPrivateDirectory,
  getDatabasePath,
  getLogPath,
  getServerRecordPath,
  getSocketPath,
  type WorkspacePaths,
} from '../workspace/paths';
import { workspacePathsCodec } from '../workspace/paths-codec';
import { ClientRegistry } from './client-registry';
import { serveConnection } from './connections';
import { createServices } from './create-services';
import { createLogger } from './log';
import { startServices } from './start-services';

/** The client that spawned the server reads this descriptor, which closes once the server listens or has failed. */
const STARTUP_DESCRIPTOR = 3;
const FIRST_CONNECTION_TIMEOUT_MS = 30_000;
/** Time for the last responses to reach their clients. */
const SHUTDOWN_GRACE_MS = 1000;

async function runServer(
  paths: WorkspacePaths,
  willAttach: boolean,
  starterTag: string | undefined,
): Promise<void> {
  createPrivateDirectory(paths.dataDirectory);
  createPrivateDirectory(paths.socketDirectory);
  const database = new Database(getDatabasePath(paths));
  const log = createLogger(getLogPath(paths));
  const services = createServices(paths, database, {
    log,
    stopServer: () => void stopServer('huddle has ended.'),
  });
  startServices(services);
  if (willAttach) services.paneSupervisor.holdStarts();
  const clientRegistry = new ClientRegistry(services);
  let connectionCount = 0;
  let isStopping = false;

  /** Leaves the panes stored, so that the next server restores any that `down` has not closed. */
  async function stopServer(message: string): Promise<void> {
    if (isStopping) return;
    isStopping = true;
    const closed = once(server.close(), 'close');
    services.deliveryRouter.stop();
    await Promise.allSettled(services.paneRegistry.all.map((pane) => services.paneSupervisor.stopPane(pane)));
    clientRegistry.detachAll({ message, isShutdown: true });
    await Promise.race([closed, once(AbortSignal.timeout(SHUTDOWN_GRACE_MS), 'abort')]);
    if (paths.socketDirectory !== paths.dataDirectory)
      rmSync(paths.socketDirectory, { recursive: true, force: true });
    services.draftService.flush();
    database.close();
    log('stopped');
    process.exit(0);
  }

  function stopIfUnused(): void {
    if (connectionCount === 0 && services.paneRegistry.all.every((pane) => !pane.env)) void stopServer('');
  }

  const server = createServer((socket) => {
    connectionCount += 1;
    socket.once('close', () => {
      connectionCount -= 1;
      stopIfUnused();
    });
    void serveConnection({ services, clientRegistry, socketPath: getSocketPath(paths), starterTag }, socket);
  });

  // An uncaught exception must not terminate the server, and with it every pane.
  process.on('uncaughtException', (error) => {
    log(`fault: ${error.stack}`);
    const text = `${describeError(error)} (see ${getLogPath(paths)})`;
    if (services.view.getState().toast?.text !== text) showToast(services.view, text, true);
  });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.on(signal, () => void stopServer('huddle was stopped. Run huddle to restore the panes.'));
  }

  // This process holds the database lock, so any existing socket is stale.
  rmSync(getSocketPath(paths), { force: true });
  await once(server.listen(getSocketPath(paths)), 'listening');
  const serverRecord: StoredServerRecord = { ...workspacePathsCodec.encode(paths), pid: process.pid };
  writeFileSync(getServerRecordPath(paths), JSON.stringify(serverRecord));
  try {
    process.once('exit', linkSocket(getSocketPath(paths)));
  } catch (error) {
    // Such a command then goes to the workspace of its directory, which identifies or refuses it.
    log(`a pane's command that lacks ${SOCKET_VARIABLE} may not find this server: ${describeError(error)}`);
  }
  log(`started as process ${process.pid}`);
  setTimeout(stopIfUnused, FIRST_CONNECTION_TIMEOUT_MS).unref();
  scheduleV8Tuning();
  if (willAttach) setImmediate(() => void clientRegistry.loadTui());
}

function reportStartupResult(text: string): void {
  try {
    writeSync(STARTUP_DESCRIPTOR, text);
  } catch {
    // The client has already exited.
  }
  closeSync(STARTUP_DESCRIPTOR);
}

process.title = 'huddle server';
const [startMode, pathsJson = '', starterTag] = process.argv.slice(2);
runServer(JSON.parse(pathsJson), startMode === 'attached', starterTag).then(
  () => reportStartupResult(STARTUP_OK),
  (error) => {
    // A `DatabaseLockedError` means that another server is starting or stopping, so the client retries.
    reportStartupResult(error instanceof DatabaseLockedError ? STARTUP_OK : describeError(error));
    process.exit(1);
  },
);
