// How each multiplexer is started: a grid of `programs`, the first focused, in truecolor, with equal history.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const HISTORY_ROWS = 10_000;

function writeLines(directory, name, lines) {
  writeFileSync(join(directory, name), `${lines.join('\n')}\n`);
  return join(directory, name);
}

export const targets = {
  huddle: (programs, directory, bin = join(import.meta.dirname, '../../dist/cli.js')) => ({
    argv: [process.execPath, bin, 'up', ...programs.map((program, index) => `p${index}=${program}`)],
    env: { HUDDLE_HOME: join(directory, 'huddle') },
  }),

  tmux(programs, directory, bin = 'tmux') {
    const config = writeLines(directory, 'tmux.conf', [
      `set -g history-limit ${HISTORY_ROWS}`,
      "set -as terminal-features ',*:RGB'",
    ]);
    const commands = programs.flatMap((program, index) => [
      index ? 'split-window' : 'new-session',
      program,
      ';',
      'select-layout',
      'tiled',
      ';',
    ]);
    return {
      argv: [bin, '-u', '-f', config, '-S', join(directory, 'socket'), ...commands, 'select-pane', '-t0'],
    };
  },

  zellij(programs, directory, bin = 'zellij') {
    const gridSize = Math.sqrt(programs.length);
    const formatPane = (program) => `pane command="${program}" focus=${program === programs[0]};`;
    const formatRow = (_, index) =>
      `pane split_direction="vertical" { ${programs
        .slice(index * gridSize, (index + 1) * gridSize)
        .map(formatPane)
        .join(' ')} }`;
    const bar = 'pane size=1 borderless=true { plugin location="compact-bar"; }';
    const layout = writeLines(directory, 'layout.kdl', [
      'layout {',
      ...Array.from({ length: gridSize }, formatRow),
      bar,
      '}',
    ]);
    const config = writeLines(directory, 'config.kdl', [
      `scroll_buffer_size ${HISTORY_ROWS}`,
      'disable_session_metadata true',
      ...['session_serialization', 'show_release_notes', 'show_startup_tips', 'web_server'].map(
        (option) => `${option} false`,
      ),
    ]);
    return {
      argv: [bin, '--config', config, '--session', 'bench', '--new-session-with-layout', layout],
      env: { ZELLIJ_SOCKET_DIR: directory },
    };
  },
};
