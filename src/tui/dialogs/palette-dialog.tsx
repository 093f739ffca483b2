import type { ReactElement } from 'react';
import { formatShortChord } from '../../lib/text/format-chord';
import { formatActionKeys, getActionBindings } from '../actions/bindings';
import { getPaneStateLabel } from '../components/labels';
import { Picker } from '../components/picker';
import { JustifiedRow } from '../components/spans';
import { type UiContext, useUi } from '../hooks/ui-context';
import { focusPane } from '../store/view';
import { filterFuzzy } from '../text/fuzzy-filter';
import type { TextSpan } from '../text/spans';

const DETAIL_WIDTH = 15;

type PaletteItem = {
  readonly title: string;
  /** An action's name, or a pane's agent. */
  readonly name: string;
  /** An action's key, or a pane's state. */
  readonly detail: TextSpan;
  run(): unknown;
};

function listPaletteItems(ui: UiContext): PaletteItem[] {
  const settings = ui.settings.getState();
  const actionItems = getActionBindings(settings).map(
    ({ action, directKeys }): PaletteItem => ({
      title: action.summary,
      name: action.name,
      detail: {
        text: formatActionKeys(settings, action.name) ?? formatShortChord(directKeys[0] ?? ''),
        role: 'accent',
        bold: true,
      },
      run: () => ui.call(action, {}),
    }),
  );
  const paneItems = ui.snapshot.getState().panes.map(
    (pane): PaletteItem => ({
      title: `Go to @${pane.name}`,
      name: pane.agent,
      detail: getPaneStateLabel(pane),
      run: () => focusPane(ui.view, pane.id),
    }),
  );
  return [...actionItems, ...paneItems];
}

export function PaletteDialog(): ReactElement {
  const ui = useUi();
  return (
    <Picker
      title="Palette"
      subtitle="every action and pane"
      width={88}
      height={22}
      submitLabel="run"
      findItems={(query) =>
        filterFuzzy(
          query,
          listPaletteItems(ui),
          ({ title }) => title,
          ({ name }) => name,
        )
      }
      getEmptyText={() => 'No action or pane matches.'}
      onChoose={(item) => item.run()}
      renderItem={({ title, name, detail }, { width }) => (
        <JustifiedRow
          width={width}
          left={[{ rank: 0, spans: [{ text: title }] }]}
          right={[
            { rank: 2, spans: [{ text: ` ${name} `, role: 'muted' }] },
            { rank: 1, spans: [{ ...detail, text: detail.text.padStart(DETAIL_WIDTH) }] },
          ]}
        />
      )}
    />
  );
}
