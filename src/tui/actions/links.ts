import { resolve } from 'node:path';
import which from 'which';
import * as z from 'zod';
import type { Environment } from '../../agents/contract';
import { spawnChild } from '../../lib/child-process';
import { describeError, UserError } from '../../lib/errors';
import { isFile } from '../../lib/files';
import { expandHomeDirectory } from '../../lib/home-directory';
import { findLinks } from '../../terminal/find-links';
import { showToast, type ViewStore } from '../store/view';
import { defineViewAction } from './view-action';

/** The program that opens a URL on the desktop where the terminal is. Undefined if there is none, as over SSH. */
function findUrlOpener({
  BROWSER,
  DISPLAY,
  WAYLAND_DISPLAY,
  WSL_DISTRO_NAME,
  SSH_CONNECTION,
  PATH,
}: Environment): string | undefined {
  return [
    BROWSER,
    process.platform === 'darwin' && !SSH_CONNECTION && 'open',
    WSL_DISTRO_NAME && 'wslview',
    (DISPLAY || WAYLAND_DISPLAY) && 'xdg-open',
  ]
    .map((program) => program && which.sync(program, { path: PATH, nothrow: true }))
    .find((path): path is string => Boolean(path));
}

function openUrl(view: ViewStore, url: string, paneName: string, env: Environment): void {
  const opener = findUrlOpener(env);
  if (!opener) {
    view.setState({ copied: { text: url, from: paneName } });
    showToast(view, `No browser can be reached from here, so the address is copied: ${url}`);
    return;
  }
  spawnChild(opener, [url], { env, detached: true, stdio: ['ignore', 'ignore', 'ignore'] })
    .on('error', (error) => showToast(view, describeError(error), true))
    .unref();
  showToast(view, `Opened ${url}`);
}

export const openLink = defineViewAction({
  name: 'link.open',
  summary: "Open the URL or file at a position in a pane's history",
  args: z.object({ paneId: z.string(), row: z.int(), col: z.int() }),
  async run({ paneRegistry, view }, { paneId, row, col }, { caller: { terminal } }) {
    const pane = paneRegistry.findById(paneId);
    if (!pane) return;
    for (const link of findLinks(pane.terminal.emulator, { row, col })) {
      if (link.kind === 'url') return openUrl(view, link.url, pane.name, terminal.env);
      const path = resolve(pane.cwd, expandHomeDirectory(link.path));
      if (isFile(path)) return terminal.openFile({ path, line: link.line, column: link.column });
    }
    throw new UserError(`There is no web address here, and no file in ${pane.cwd}.`);
  },
});
