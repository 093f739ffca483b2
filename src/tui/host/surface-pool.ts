import { isDeepStrictEqual } from 'node:util';
import { createElement, type FunctionComponent } from 'react';
import type { UiContext } from '../hooks/ui-context';
import type { SurfaceBackground } from '../theme/apply-theme';
import { InkSurface } from './ink-surface';

type PoolEntry = { readonly inkSurface: InkSurface; renderedInputs?: unknown };

/** The chrome's Ink trees, by key. Each is rendered again only when its props or its own selectors change. */
export class SurfacePool {
  readonly #entries = new Map<string, PoolEntry>();
  readonly #usedKeys = new Set<string>();

  constructor(
    private readonly ui: UiContext,
    private readonly onResize: () => void,
  ) {}

  get(key: string): InkSurface | undefined {
    return this.#entries.get(key)?.inkSurface;
  }

  /** Mounts or updates the tree `key`. `background` is fixed when it is mounted. */
  render<Props extends object>(
    key: string,
    background: SurfaceBackground,
    component: FunctionComponent<Props>,
    props: Props,
    maxWidth: number,
  ): InkSurface {
    const entry = this.#entries.getOrInsertComputed(key, () => ({
      inkSurface: new InkSurface(this.ui, background).on('resize', this.onResize),
    }));
    this.#usedKeys.add(key);
    const inputs = { component, props, maxWidth };
    if (!isDeepStrictEqual(entry.renderedInputs, inputs)) {
      entry.renderedInputs = inputs;
      entry.inkSurface.render(createElement(component, props), maxWidth);
    }
    return entry.inkSurface;
  }

  /** Unmounts each tree that `render` was not called for since the last call. */
  disposeUnused(): void {
    for (const [key, { inkSurface }] of this.#entries) {
      if (this.#usedKeys.has(key)) continue;
      this.#entries.delete(key);
      inkSurface.dispose();
    }
    this.#usedKeys.clear();
  }
}
