import { type ReactElement, type ReactNode, useMemo } from 'react';
import { type DialogArea, DialogAreaProvider } from '../hooks/dialog-area';
import { UiProvider, useUi } from '../hooks/ui-context';
import { useKeyBindings } from '../hooks/use-input-events';
import type { ViewState } from '../store/view';
import { Dialog } from './dialog';
import { ErrorBoundary } from './error-boundary';
import { Paragraph } from './paragraph';

type DialogRootProps = {
  readonly overlay: ViewState['overlay'];
  readonly area: DialogArea;
  readonly children: ReactNode;
};

const FALLBACK = (
  <Dialog title="Error" width={48}>
    <Paragraph>This dialog could not be drawn.</Paragraph>
  </Dialog>
);

/** The providers and the closing keys of the dialog that shows `overlay`. */
export function DialogRoot({ overlay, area, children }: DialogRootProps): ReactElement {
  const ui = useUi();
  // Work that ends after its dialog has closed must not close the next one, whose keys would then reach a pane.
  const dialogUi = useMemo(
    () => ({ ...ui, closeDialog: () => void (ui.view.getState().overlay === overlay && ui.closeDialog()) }),
    [ui, overlay],
  );
  useKeyBindings([{ keys: ['escape', 'ctrl+c'], run: dialogUi.closeDialog }], 'fallback');
  return (
    <UiProvider value={dialogUi}>
      <DialogAreaProvider value={area}>
        <ErrorBoundary onError={ui.showError} fallback={FALLBACK}>
          {children}
        </ErrorBoundary>
      </DialogAreaProvider>
    </UiProvider>
  );
}
