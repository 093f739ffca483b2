/** The input encodings that a program has enabled for keys, pastes, the mouse and focus. */
export type InputModes = {
  /** The kitty keyboard protocol's flags. 0 is off. */
  readonly kittyFlags: number;
  readonly modifyOtherKeys: number;
  readonly applicationCursor: boolean;
  readonly bracketedPaste: boolean;
  readonly focus: boolean;
  readonly mouse: 'none' | 'x10' | 'vt200' | 'drag' | 'any';
  readonly sgrMouse: boolean;
  /** Whether the wheel should arrive as arrow keys, as pagers on the alternate screen expect. */
  readonly wheelAsArrows: boolean;
  readonly themeReports: boolean;
};
