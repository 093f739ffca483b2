import type { Action } from '../../actions/action';
import { formatShortChord } from '../../lib/text/format-chord';
import type { Settings } from '../../workspace/config/settings';
import { ALL_ACTIONS } from '.';

/** An action with the keys that run it: `keys` after the prefix, `directKeys` without. */
export type ActionBinding = {
  readonly action: Action;
  readonly keys: readonly string[];
  readonly directKeys: readonly string[];
};

type KeySettings = Pick<Settings, 'prefix' | 'keys' | 'directKeys'>;

/** The actions that a key or the palette can run: those that declare keys, even an empty list. */
const BINDABLE_ACTIONS = ALL_ACTIONS.filter(({ keys, directKeys }) => keys || directKeys);
export const BINDABLE_ACTION_NAMES = BINDABLE_ACTIONS.map(({ name }) => name);

const bindingsCache = new WeakMap<KeySettings, readonly ActionBinding[]>();

/** A key that the user gave to one action is no longer another's default. */
function resolveKeys(action: Action, settings: KeySettings, kind: 'keys' | 'directKeys'): readonly string[] {
  const reservedKeys = [...settings.prefix, ...Object.values(settings[kind]).flat()];
  return settings[kind][action.name] ?? action[kind]?.filter((key) => !reservedKeys.includes(key)) ?? [];
}

export function getActionBindings(settings: KeySettings): readonly ActionBinding[] {
  return bindingsCache.getOrInsertComputed(settings, () =>
    BINDABLE_ACTIONS.map((action) => ({
      action,
      keys: resolveKeys(action, settings, 'keys'),
      directKeys: resolveKeys(action, settings, 'directKeys'),
    })),
  );
}

/** Formats the keys that run action `name`, as in "^\ m". Undefined if it has no key after the prefix. */
export function formatActionKeys(settings: KeySettings, name: string): string | undefined {
  const key = getActionBindings(settings).find(({ action }) => action.name === name)?.keys[0];
  return key && [settings.prefix[0] ?? '', key].map(formatShortChord).join(' ');
}
