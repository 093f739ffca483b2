/** Variables by which programs recognise the outer terminal, and then use what only it can do. */
const OUTER_TERMINAL_VARIABLES = new RegExp(
  `^(${[
    '(KITTY|GHOSTTY|WEZTERM|ALACRITTY|ITERM|KONSOLE|VTE|WT|WARP|TILIX|TERMINATOR|GNOME_TERMINAL|ZELLIJ)_.*',
    'TERM_(PROGRAM|PROGRAM_VERSION|SESSION_ID|FEATURES)',
    'LC_TERMINAL(_VERSION)?',
    'TMUX(_PANE)?',
    'ZELLIJ|STY|WINDOW|WINDOWID|TERMCAP|COLUMNS|LINES|XTERM_VERSION|TERMINAL_EMULATOR',
  ].join('|')})$`,
);

export type TerminalEnvironment = Readonly<Record<string, string | undefined>>;

/** A pane's environment, as `NAME=value` entries. */
export function buildPaneEnvironment(env: TerminalEnvironment, cwd: string): string[] {
  return Object.entries({ ...env, PWD: cwd, TERM: 'xterm-256color', COLORTERM: 'truecolor' })
    .filter(([name, value]) => value !== undefined && !OUTER_TERMINAL_VARIABLES.test(name))
    .map(([name, value]) => `${name}=${value}`);
}
