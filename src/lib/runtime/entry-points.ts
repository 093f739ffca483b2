import { fileURLToPath } from 'node:url';

/** The command line of one of huddle's entry points, which the build writes to one directory. */
export function getEntryPointCommand(name: 'cli' | 'server' | 'bridge' | 'scripted-agent'): [string, string] {
  return [process.execPath, fileURLToPath(new URL(`./${name}.js`, import.meta.url))];
}
