import { isSameName } from '../workspace/pane-names';
import type { PaneRegistry } from './pane-registry';

/**
 * A stored reference that can outlive its pane. `paneId` identifies the pane. `name` is authoritative only while
 * there is no such pane: after it has closed, and for the human or a script.
 */
export type PaneReference = { readonly name: string; readonly paneId?: string };

type NamedPane = { readonly id: string; readonly name: string };

export function createPaneReference({ id, name }: NamedPane): PaneReference {
  return { name, paneId: id };
}

export function getCurrentName(
  { name, paneId }: PaneReference,
  paneRegistry: Pick<PaneRegistry, 'findById'>,
): string {
  return paneRegistry.findById(paneId)?.name ?? name;
}

export function isSameReferent(a: PaneReference, b: PaneReference): boolean {
  return a.paneId === b.paneId && (a.paneId !== undefined || isSameName(a.name, b.name));
}

/** Returns its argument unless the reference must be stored again. */
export type RebindReference = <Reference extends PaneReference>(reference: Reference) => Reference;

/**
 * Calls `rebindAll` for each pane now, and whenever one opens or closes. References to a closing pane take its final
 * name. References without a pane bind to an opening pane of their name, so a team keeps its work across `huddle down`.
 */
export function trackPaneReferences(
  paneRegistry: PaneRegistry,
  rebindAll: (rebind: RebindReference) => void,
): void {
  function rebindToPane(pane: NamedPane): void {
    rebindAll((reference) => {
      const { name, paneId } = reference;
      const needsUpdate =
        paneId === pane.id
          ? name !== pane.name
          : !paneRegistry.findById(paneId) && isSameName(name, pane.name);
      return needsUpdate ? { ...reference, ...createPaneReference(pane) } : reference;
    });
  }
  for (const pane of paneRegistry.all) rebindToPane(pane);
  paneRegistry.on('add', rebindToPane).on('remove', rebindToPane);
}
