export type { CellSource } from './cell-source';
export { type Highlights, PaneViewport } from './pane-viewport';
export { createFillSource, markCaret, Surface } from './surface';
