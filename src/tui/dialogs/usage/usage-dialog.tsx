import { type ReactElement, useState } from 'react';
import { chartUsage, listLimits, listThreadUsage, listUsage } from '../../../actions/usage';
import { listUsageFootnotes } from '../../../features/usage/format';
import { sumTotals } from '../../../features/usage/usage-totals';
import { Dialog } from '../../components/dialog';
import { ScrollView } from '../../components/scroll-view';
import { createScrollLines, wrapToSpanLines } from '../../components/span-lines';
import { useContentWidth, useDialogArea } from '../../hooks/dialog-area';
import { useSnapshot, useUi } from '../../hooks/ui-context';
import { createStepHint } from '../../hooks/use-navigation-keys';
import { useQuery } from '../../hooks/use-query';
import {
  AXIS_WIDTH,
  layOutChart,
  layOutCoordinationCost,
  layOutLimits,
  layOutSpending,
} from './usage-sections';

const DIALOG_WIDTH = 110;
const HOUR_MS = 3_600_000;
const CHART_RANGES = [
  { label: 'since the start', spanMs: undefined },
  { label: 'the last hour', spanMs: HOUR_MS },
  { label: 'the last day', spanMs: 24 * HOUR_MS },
] as const;
const CHART_HEIGHTS = { short: 3, tall: 8 };
const MIN_TALL_SCREEN_HEIGHT = 35;

export function UsageDialog(): ReactElement | null {
  const ui = useUi();
  const width = useContentWidth(DIALOG_WIDTH);
  const chartHeight = CHART_HEIGHTS[useDialogArea().size.rows >= MIN_TALL_SCREEN_HEIGHT ? 'tall' : 'short'];
  const now = useSnapshot((snapshot) => snapshot.now);
  const [rangeIndex, setRangeIndex] = useState(0);
  const chartArgs = { steps: Math.max(1, width - AXIS_WIDTH), spanMs: CHART_RANGES[rangeIndex]?.spanMs };
  const { data } = useQuery(chartArgs, () =>
    Promise.all([
      ui.call(listUsage, {}),
      ui.call(listThreadUsage, {}),
      ui.call(listLimits, {}),
      ui.call(chartUsage, chartArgs),
    ]),
  );
  if (!data) return null;

  const [panes, threads, limits, chart] = data;
  const lines = [
    layOutSpending(panes, width),
    layOutLimits(limits, now),
    layOutChart(chart, chartHeight),
    layOutCoordinationCost(threads, sumTotals(panes), width),
    listUsageFootnotes(panes).flatMap((caveat) => wrapToSpanLines(caveat, width, { role: 'muted' })),
  ]
    .filter((section) => section.length > 0)
    .flatMap((section, index) => (index === 0 ? section : [[], ...section]));
  const nextRangeIndex = (rangeIndex + 1) % CHART_RANGES.length;
  return (
    <Dialog
      title="Usage"
      width={DIALOG_WIDTH}
      bodyHeight={lines.length}
      keys={[
        {
          keys: ['t'],
          label: `chart ${CHART_RANGES[nextRangeIndex]?.label}`,
          run: () => setRangeIndex(nextRangeIndex),
        },
        createStepHint('scroll'),
      ]}
    >
      <ScrollView lines={createScrollLines(lines)} />
    </Dialog>
  );
}
