import { Text } from 'ink';
import type { ReactElement } from 'react';
import { listThemes, setTheme as saveTheme } from '../../actions/config';
import { formatSingleLine } from '../../lib/text/escape-characters';
import { Picker } from '../components/picker';
import { useUi } from '../hooks/ui-context';
import { filterFuzzy } from '../text/fuzzy-filter';

const AUTOMATIC_THEME = { name: undefined, label: 'dark or light, to suit the terminal' };

export function ThemesDialog(): ReactElement {
  const ui = useUi();

  async function findThemes(query: string) {
    const themes = (await ui.call(listThemes, {})).map((name) => ({ name, label: formatSingleLine(name) }));
    return filterFuzzy(query, [AUTOMATIC_THEME, ...themes], ({ label }) => label);
  }

  return (
    <Picker
      title="Theme"
      subtitle="saved in config.yaml"
      width={60}
      height={16}
      submitLabel="use it"
      findItems={findThemes}
      getEmptyText={() => 'No theme matches.'}
      onChoose={({ name }) => ui.call(saveTheme, { name })}
      renderItem={({ label }) => <Text wrap="truncate">{label}</Text>}
    />
  );
}
