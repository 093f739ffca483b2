// The program that agents run as huddle's MCP server or as a hook. It only relays bytes to and from the pane's
// server.
import { json } from 'node:stream/consumers';
import { connectToServer, readJsonLine, SOCKET_VARIABLE, writeJsonLine } from '../ipc/handshake';
import { describeError } from '../lib/errors';

async function runBridge(purpose: string | undefined, variableNames: readonly string[]): Promise<void> {
  if (purpose !== 'mcp' && purpose !== 'hook') throw new Error('Usage: bridge mcp | hook [VARIABLE]...');
  const socket = (await connectToServer(process.env[SOCKET_VARIABLE] ?? '', { purpose }))?.socket;
  if (!socket) throw new Error('huddle is not running.');
  if (purpose === 'mcp') {
    process.stdin.pipe(socket).pipe(process.stdout);
    socket.once('close', () => process.exit(0));
    return;
  }
  const variables = Object.fromEntries(variableNames.map((name) => [name, process.env[name]]));
  writeJsonLine(socket, { payload: await json(process.stdin), variables });
  console.log(JSON.stringify(await readJsonLine(socket, Number.POSITIVE_INFINITY)));
  socket.destroy();
}

const [purpose, ...variableNames] = process.argv.slice(2);
runBridge(purpose, variableNames).catch((error) => {
  console.error(`huddle: ${describeError(error)}`);
  process.exit(1);
});
