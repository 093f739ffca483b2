import type { ReactElement } from 'react';
import { closePane } from '../../actions/panes';
import { detachTerminal, stopWorkspace } from '../../actions/session';
import { restartPane } from '../actions/panes';
import { Dialog, type DialogComponentProps } from '../components/dialog';
import { Paragraph } from '../components/paragraph';
import type { KeyBinding } from '../hooks/input-dispatcher';
import { useUi } from '../hooks/ui-context';
import { usePane } from '../hooks/use-pane';

type ConfirmationDialogProps = {
  readonly title: string;
  /** Each runs after the dialog has closed. */
  readonly choices: readonly KeyBinding[];
  readonly children: string;
};

function ConfirmationDialog({ title, choices, children }: ConfirmationDialogProps): ReactElement {
  const { closeDialog } = useUi();
  const keys = choices.map((choice) => ({
    ...choice,
    run(key: string) {
      closeDialog();
      return choice.run(key);
    },
  }));
  return (
    <Dialog
      title={title}
      width={64}
      keys={[...keys, { keys: ['n', 'escape'], label: 'cancel', run: closeDialog }]}
    >
      <Paragraph>{children}</Paragraph>
    </Dialog>
  );
}

export function ClosePaneDialog({ subject }: DialogComponentProps): ReactElement {
  const ui = useUi();
  const name = usePane(subject)?.name ?? '';
  return (
    <ConfirmationDialog
      title={`Close @${name}?`}
      choices={[{ keys: ['y'], label: 'close it', run: () => ui.call(closePane, { name }) }]}
    >
      Its program ends. Messages that wait for it become undelivered, and stay in the inbox.
    </ConfirmationDialog>
  );
}

export function RestartPaneDialog({ subject }: DialogComponentProps): ReactElement {
  const ui = useUi();
  const name = usePane(subject)?.name ?? '';
  return (
    <ConfirmationDialog
      title={`Restart @${name}?`}
      choices={[{ keys: ['y'], label: 'restart it', run: () => ui.call(restartPane, { name }) }]}
    >
      Its program is still running, and ends first. An agent resumes its conversation.
    </ConfirmationDialog>
  );
}

export function QuitDialog(): ReactElement {
  const ui = useUi();
  return (
    <ConfirmationDialog
      title="Quit huddle?"
      choices={[
        { keys: ['y'], label: 'quit', run: () => ui.call(stopWorkspace, {}) },
        { keys: ['d'], label: 'detach', run: () => ui.call(detachTerminal, {}) },
      ]}
    >
      Every pane ends. Messages and plans stay stored. To leave the panes running, detach instead.
    </ConfirmationDialog>
  );
}
