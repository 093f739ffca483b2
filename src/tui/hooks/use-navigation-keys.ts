import { GLYPHS } from '../theme/glyphs';
import type { KeyHint } from './input-dispatcher';
import { useKeyBindings } from './use-input-events';

/** `steps` is the arrows, j, k and the wheel. `pages` is PgUp, PgDn, Space, Home and End. */
export type NavigationKeys = 'all' | 'steps' | 'pages' | 'none';

const ROW_DELTAS = {
  up: -1,
  down: 1,
  k: -1,
  j: 1,
  'ctrl+p': -1,
  'ctrl+n': 1,
  'wheel-up': -3,
  'wheel-down': 3,
};
const PAGE_DELTAS = { pageup: -1, pagedown: 1, space: 1, home: -Infinity, end: Infinity };

export function createStepHint(label: string): KeyHint {
  return { keys: [], keyLabel: GLYPHS.upDown, label };
}

export function createPageHint(label: string): KeyHint {
  return { keys: [], keyLabel: 'PgUp/PgDn', label };
}

/** Calls `moveBy` with a row delta, which is infinite for Home and End. */
export function useNavigationKeys(
  keys: NavigationKeys,
  pageHeight: number,
  moveBy: (delta: number) => void,
): void {
  const createBindings = (deltas: Record<string, number>, unit: number) =>
    Object.entries(deltas).map(([key, delta]) => ({ keys: [key], run: () => moveBy(delta * unit) }));
  useKeyBindings(
    [
      ...(keys === 'all' || keys === 'steps' ? createBindings(ROW_DELTAS, 1) : []),
      ...(keys === 'all' || keys === 'pages' ? createBindings(PAGE_DELTAS, Math.max(1, pageHeight)) : []),
    ],
    'navigation',
  );
}
