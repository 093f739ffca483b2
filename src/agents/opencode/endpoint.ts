import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Environment } from '../contract';
import { type CommandArgument, formatArguments, getLastFlagValue, hasFlag, omitFlags } from '../shared/flags';

const LOOPBACK = '127.0.0.1';
const PORT_LOCKED_WARNING = 'port locked: set OPENCODE_SERVER_PASSWORD';

export type OpencodeEndpoint = { readonly host: string; readonly port: number; readonly auth: string };

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The TUI calls its server over HTTP, which must bypass the user's proxy. */
function buildNoProxyEnv(env: Environment): Environment {
  if (!(env.http_proxy || env.HTTP_PROXY)) return {};
  const hosts = [env.no_proxy ?? env.NO_PROXY, LOOPBACK].filter(Boolean).join(',');
  return { no_proxy: hosts, NO_PROXY: hosts };
}

/** Enables opencode's HTTP server. Any client can answer permission requests, so a password is always set. */
export async function configureServer(args: readonly CommandArgument[], env: Environment) {
  const hasUserAddress = hasFlag(args, '--port', '--hostname', '--mdns');
  const userPort = Number(getLastFlagValue(args, '--port'));
  const port = userPort || (await findFreePort());
  const hasClients = userPort > 0 || hasFlag(args, '--mdns');
  const hostname = getLastFlagValue(args, '--hostname') ?? LOOPBACK;
  const password = env.OPENCODE_SERVER_PASSWORD || randomBytes(24).toString('base64url');
  const endpoint: OpencodeEndpoint = {
    host: hostname === '0.0.0.0' ? LOOPBACK : hostname,
    port,
    auth: `${env.OPENCODE_SERVER_USERNAME ?? 'opencode'}:${password}`,
  };
  return {
    endpoint,
    args: [
      `--port=${port}`,
      ...(hasUserAddress ? [] : [`--hostname=${LOOPBACK}`]),
      ...formatArguments(omitFlags(args, '--port')),
    ],
    env: { ...buildNoProxyEnv(env), OPENCODE_SERVER_PASSWORD: password },
    warning: hasClients && !env.OPENCODE_SERVER_PASSWORD ? PORT_LOCKED_WARNING : undefined,
  };
}
