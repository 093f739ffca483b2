import { Box, type DOMElement } from 'ink';
import { type ReactElement, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { getActionBindings } from '../../actions/bindings';
import { useSettings, useSnapshot, useUi, useView } from '../../hooks/ui-context';
import { useClick } from '../../hooks/use-input-events';
import { measureSpans } from '../../text/spans';
import { Spans } from '../spans';
import { layOutStatusBar, selectStatus } from './status-segments';

export function StatusBar({ width }: { width: number }): ReactElement {
  const ui = useUi();
  const settings = useSettings();
  const status = useSnapshot(useShallow(selectStatus));
  const peerRequestCount = useView(({ peerRequestCount }) => peerRequestCount);
  const spans = layOutStatusBar({ ...status, peerRequestCount }, settings, width);

  const ref = useRef<DOMElement>(null);
  useClick(ref, ({ col }) => {
    const span = spans.find((_, index) => measureSpans(spans.slice(0, index + 1)) > col);
    const binding = getActionBindings(settings).find(({ action }) => action.name === span?.action);
    return binding && ui.call(binding.action, {});
  });

  return (
    <Box ref={ref} width={width} height={1}>
      <Spans spans={spans} />
    </Box>
  );
}
