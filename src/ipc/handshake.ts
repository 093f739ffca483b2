import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { UserError } from '../lib/errors';

/** Incremented whenever an older client or server would misread the other. */
export const PROTOCOL_VERSION = 1;

/** The variables by which a pane's processes find their server and identify themselves. */
export const SOCKET_VARIABLE = 'HUDDLE_SOCKET';
export const SECRET_VARIABLE = 'HUDDLE_SECRET';

/** What a starting server writes to its parent in place of an error message. */
export const STARTUP_OK = 'ok';

/**
 * Each connection opens with one JSON line in each direction. Then `rpc` carries JSON-RPC, `screen`
 * a terminal's raw bytes, `mcp` the Model Context Protocol, and `hook` one more line each way.
 */
export type ClientHello = {
  readonly purpose: 'rpc' | 'screen' | 'mcp' | 'hook';
  /** For `screen`: the attach token that the `attach` request returned. */
  readonly ticket?: string;
  /** The tag of the pane that the client descends from: see `pane-origin.ts`. */
  readonly paneTag?: string;
};

export function writeJsonLine(socket: Socket, value: unknown): void {
  socket.write(`${JSON.stringify(value)}\n`);
}

/** Reads one JSON line, and leaves what follows it in the socket. */
export function readJsonLine(socket: Socket, maxBytes: number): Promise<unknown> {
  return new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let byteCount = 0;
    const finish = (settle: () => void): void => {
      socket.off('readable', onReadable).off('close', onClose);
      settle();
    };
    const onClose = (): void =>
      finish(() => reject(new ConnectionClosedError('The connection to huddle closed.')));
    function onReadable(): void {
      for (let chunk: Buffer | null = socket.read(); chunk; chunk = socket.read()) {
        const end = chunk.indexOf('\n');
        chunks.push(end < 0 ? chunk : chunk.subarray(0, end));
        byteCount += end < 0 ? chunk.length : end;
        if (byteCount <= maxBytes && end < 0) continue;
        if (byteCount > maxBytes)
          finish(() => reject(new UserError(`The request is over ${maxBytes} bytes.`)));
        else finish(() => resolve(Buffer.concat(chunks)));
        if (end >= 0) socket.unshift(chunk.subarray(end + 1));
        return;
      }
    }
    socket.on('readable', onReadable).on('close', onClose);
  }).then((line) => JSON.parse(line.toString()));
}

export class ConnectionClosedError extends UserError {}

/** The server's reply to a hello that it accepts. `build` identifies its bundle: see `version.ts`. */
export type HelloReply = { readonly build: string; readonly isPane?: boolean };

export type ServerConnection = HelloReply & { readonly socket: Socket };

/** Connects to the socket `path` and sends `hello`. Resolves to undefined if no server listens there. */
export async function connectToServer(
  path: string,
  hello: ClientHello,
): Promise<ServerConnection | undefined> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    // An error is followed by `close`, which every reader handles.
    socket.on('error', () => {});
    writeJsonLine(socket, { ...hello, protocol: PROTOCOL_VERSION, secret: process.env[SECRET_VARIABLE] });
    const { error, ...reply } = (await readJsonLine(socket, 65_536)) as HelloReply & { error?: string };
    if (error) throw new UserError(error);
    return { ...reply, socket };
  } catch (error) {
    socket.destroy();
    const { code } = error as NodeJS.ErrnoException;
    // A stopping server resets the connections that it has not yet accepted.
    const isServerStopped = code === 'ENOENT' || code === 'ECONNREFUSED' || code === 'ECONNRESET';
    if (isServerStopped || error instanceof ConnectionClosedError) return undefined;
    throw error;
  }
}
