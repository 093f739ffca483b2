import { basename } from 'node:path';
import { parse } from 'shell-quote';
import { expandHomeDirectory } from './home-directory';

export type FileLocation = { readonly path: string; readonly line?: number; readonly column?: number };

type Variables = Readonly<Record<string, string | undefined>>;

/** The user's editor, as a command line that may hold flags. */
export function getEditorCommand({ VISUAL, EDITOR }: Variables): string {
  return VISUAL || EDITOR || 'vi';
}

function formatLocationArguments(program: string, { path, line, column = 1 }: FileLocation): string[] {
  if (line === undefined) return [path];
  if (/^(code|code-insiders|codium|cursor|windsurf)$/.test(program))
    return ['--goto', `${path}:${line}:${column}`];
  if (/^(hx|helix|subl|zed|zeditor)$/.test(program)) return [`${path}:${line}:${column}`];
  return [`+${line}`, path];
}

/** The argv that opens `location` with no shell. Its path must be absolute, so that it cannot be read as a flag. */
export function buildEditorArgv(
  location: FileLocation,
  env: Variables,
): [program: string, ...args: string[]] {
  const [program = 'vi', ...flags] = parse(getEditorCommand(env), (name) => env[name])
    .filter((word) => typeof word === 'string')
    .map((word) => expandHomeDirectory(word));
  return [program, ...flags, ...formatLocationArguments(basename(program), location)];
}
