import { EventEmitter } from 'node:events';
import type { Pane } from './pane';

/** Returns why `pane` may not edit `path`, or undefined if it may. */
export type EditRule = (pane: Pane, path: string) => string | undefined;

/** Checks agents' file edits beforehand, and emits them afterwards. Paths are absolute. */
export class EditGuard extends EventEmitter<{ edit: [pane: Pane, path: string] }> {
  readonly rules: EditRule[] = [
    (pane) => (pane.record.spec.readOnly ? `@${pane.name} is read-only and cannot change files.` : undefined),
  ];

  getRefusal(pane: Pane, path: string): string | undefined {
    return this.rules.reduce<string | undefined>((found, rule) => found ?? rule(pane, path), undefined);
  }
}
