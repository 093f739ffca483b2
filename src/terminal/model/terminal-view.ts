export type Size = { readonly cols: number; readonly rows: number };

/** One row of a terminal, for code that recognises what a program shows. */
export type ScreenRow = {
  /** The row's text, without trailing blanks. */
  readonly text: string;
  /** The same, with dim cells blanked: a dim placeholder is not something that the user typed. */
  readonly undimmed: string;
};

/** What a program reported by OSC 7501, the Program Status Protocol. */
export type ProgramStatus = {
  readonly state: 'idle' | 'working' | 'done' | 'blocked' | 'error' | 'clear';
  /** Names a part of the program, such as a subagent. Empty for the program itself. */
  readonly id: string;
  readonly kind?: string;
  readonly message?: string;
};

/** A read-only view of a pane's terminal. */
export type TerminalView = {
  readonly size: Size;
  readonly title: string;
  readonly bracketedPaste: boolean;
  /** Where the program left its cursor on the live screen, shown or not. */
  readonly cursor: { readonly col: number; readonly row: number };
  /** The live screen, top to bottom, wherever the user has scrolled. */
  rows(): readonly ScreenRow[];
};
