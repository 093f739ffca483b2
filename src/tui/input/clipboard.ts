import which from 'which';
import type { Environment } from '../../agents/contract';
import { spawnChild } from '../../lib/child-process';

/** The programs that reach the clipboard of the desktop where this terminal is. */
function listClipboardCommands({
  WAYLAND_DISPLAY,
  DISPLAY,
  WSL_DISTRO_NAME,
  SSH_CONNECTION,
}: Environment): string[][] {
  return [
    ...(process.platform === 'darwin' && !SSH_CONNECTION ? [['pbcopy']] : []),
    ...(WAYLAND_DISPLAY ? [['wl-copy']] : []),
    ...(DISPLAY
      ? [
          ['xclip', '-selection', 'clipboard'],
          ['xsel', '--clipboard', '--input'],
        ]
      : []),
    ...(WSL_DISTRO_NAME ? [['clip.exe']] : []),
  ];
}

/** For terminals that ignore OSC 52. A failure is ignored, since the OSC 52 write may have succeeded. */
export function writeSystemClipboard(text: string, env: Environment): void {
  const [program, ...args] =
    listClipboardCommands(env).find(([name = '']) => which.sync(name, { path: env.PATH, nothrow: true })) ??
    [];
  if (!program) return;
  const child = spawnChild(program, args, { env, stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
  child.stdin.on('error', () => {}).end(text, program === 'clip.exe' ? 'utf16le' : 'utf8');
}
