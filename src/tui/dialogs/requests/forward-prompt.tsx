import type { ReactElement } from 'react';
import { parseForwardingInput } from '../../../features/requests/forwarding-input';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { useSnapshot } from '../../hooks/ui-context';
import { type DraftOwner, RequestPrompt } from './request-prompt';

export type ForwardArguments = { readonly to: string[]; readonly note?: string; readonly now?: boolean };

type ForwardPromptProps = {
  readonly owner: DraftOwner;
  /** The plan interrupts a builder that is working. */
  readonly isImmediate: boolean;
  onSubmit(forwardArguments: ForwardArguments): unknown;
  onCancel(): void;
};

export function createForwardKeys(openPrompt: (isImmediate: boolean) => void): KeyBinding[] {
  return [
    { keys: ['f'], label: 'forward', run: () => openPrompt(false) },
    { keys: ['F'], label: 'forward now', run: () => openPrompt(true) },
  ];
}

export function ForwardPrompt({ owner, isImmediate, onSubmit, onCancel }: ForwardPromptProps): ReactElement {
  const panes = useSnapshot((snapshot) => snapshot.panes);
  return (
    <RequestPrompt
      owner={owner}
      purpose="forward"
      label={isImmediate ? 'Forward now to' : 'Forward to'}
      submitLabel='approve and forward (add ": a note")'
      names={panes.flatMap(({ id, name }) => (id === owner.paneId ? [] : name))}
      onSubmit={(line) => onSubmit({ ...parseForwardingInput(line), now: isImmediate })}
      onCancel={onCancel}
    />
  );
}
