import { type ReactElement, useState } from 'react';
import { renamePane } from '../../actions/rename';
import { describeError } from '../../lib/errors';
import { Dialog, type DialogComponentProps } from '../components/dialog';
import { Paragraph } from '../components/paragraph';
import { TextInput } from '../components/text-input';
import { useUi } from '../hooks/ui-context';
import { usePane } from '../hooks/use-pane';
import { EMPTY_TEXT_BUFFER, getBufferText } from '../text/text-buffer';

export function RenamePaneDialog({ subject }: DialogComponentProps): ReactElement {
  const ui = useUi();
  const currentName = usePane(subject)?.name ?? '';
  const [buffer, setBuffer] = useState(EMPTY_TEXT_BUFFER);
  const [errorMessage, setErrorMessage] = useState<string>();

  async function submitName(): Promise<void> {
    const newName = getBufferText(buffer).trim().replace(/^@/, '') || currentName;
    try {
      await ui.call(renamePane, { from: currentName, to: newName });
      ui.closeDialog();
    } catch (error) {
      setErrorMessage(describeError(error));
    }
  }

  return (
    <Dialog
      title={`Rename @${currentName}`}
      subtitle="its name is its address"
      width={64}
      keys={[{ keys: ['enter'], label: 'rename', run: submitName }]}
    >
      <TextInput value={buffer} onChange={setBuffer} placeholder={currentName} />
      {errorMessage && <Paragraph color="failure">{errorMessage}</Paragraph>}
    </Dialog>
  );
}
