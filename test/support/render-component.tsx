import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import chalk from 'chalk';
import { Box } from 'ink';
import { render } from 'ink-testing-library';
import { onTestFinished } from 'vitest';
import { createStore } from 'zustand/vanilla';
import { sumTotals } from '../../src/features/usage/usage-totals';
import { InputDecoder } from '../../src/terminal/input/input-decoder';
import { DialogRoot } from '../../src/tui/components/dialog-root';
import { InputDispatcher } from '../../src/tui/hooks/input-dispatcher';
import { UiProvider } from '../../src/tui/hooks/ui-context';
import { InputProvider } from '../../src/tui/hooks/use-input-events';
import { createViewStore } from '../../src/tui/store/view';
import { resolveTheme } from '../../src/tui/theme/resolved-theme';
import { DEFAULT_SETTINGS } from '../../src/workspace/config/settings';
import { waitUntil } from './wait-until';

chalk.level = 3;

/** Byte sequences for `press`. */
export const KEYS = {
  enter: '\r',
  escape: '\x1b[27u',
  tab: '\t',
  shiftTab: '\x1b[Z',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  pageUp: '\x1b[5~',
  pageDown: '\x1b[6~',
  wheelUp: '\x1b[<64;1;1M',
  wheelDown: '\x1b[<65;1;1M',
};

const NO_USAGE = sumTotals([]);

export function createPaneSummary(name, overrides = {}) {
  return {
    ...{
      id: `${name}-id`,
      name,
      number: 1,
      agent: 'claude',
      command: 'claude',
      state: 'idle',
      stateSince: 0,
    },
    ...{
      capabilities: { usesModel: true, reportsState: true },
      metadata: {},
      badges: [],
      waitingMessages: 0,
    },
    usage: { ...NO_USAGE, tokenRates: [] },
    ...overrides,
  };
}

/** `actions` maps an action's name to its fake. Calling any other action is an error. */
export function createFakeUi({ actions = {}, snapshot = {}, view = {}, settings = {}, terminal = {} } = {}) {
  const viewStore = createViewStore(undefined);
  viewStore.setState({ overlay: { name: 'under test' }, isWatched: true, ...view });
  const ui = {
    calls: [],
    errors: [],
    view: viewStore,
    settings: createStore(() => ({ ...DEFAULT_SETTINGS, ...settings })),
    theme: createStore(() => resolveTheme({ ...DEFAULT_SETTINGS, ...settings }, { isDark: true, term: '' })),
    snapshot: createStore(() => ({
      ...{ workspace: 'shop', revision: 0, now: Date.now(), panes: [], pending: [], toastMessages: [] },
      counts: { undelivered: 0, deferred: 0, declined: 0, unread: 0 },
      total: NO_USAGE,
      ...snapshot,
    })),
    getTerminal: () => terminal,
    async call(action, args) {
      ui.calls.push([action.name, args]);
      if (!actions[action.name]) throw new Error(`No fake for the action "${action.name}".`);
      return actions[action.name](action.args.parse(args));
    },
    showError: (error) => ui.errors.push(error.message),
    closeDialog: () => viewStore.setState({ overlay: undefined }),
  };
  return ui;
}

/**
 * Renders `element` as the open dialog, on a screen of `cols` (at most 100) by `rows`.
 * The other options are those of `createFakeUi`.
 */
export async function renderComponent(element, { cols = 80, rows = 23, ...options } = {}) {
  const ui = createFakeUi(options);
  const dispatcher = new InputDispatcher();
  const tree = (
    <UiProvider value={ui}>
      <InputProvider value={dispatcher}>
        <Box width={cols} flexDirection="column">
          <DialogRoot overlay={ui.view.getState().overlay} area={{ size: { cols, rows }, setPlacement() {} }}>
            {element}
          </DialogRoot>
        </Box>
      </InputProvider>
    </UiProvider>
  );
  const ink = render(tree);
  onTestFinished(() => ink.unmount());

  /** React commits in a later turn of the event loop, so this waits for several turns without a frame. */
  async function settle() {
    for (let idleTurnCount = 0; idleTurnCount < 4; idleTurnCount++) {
      const frameCount = ink.frames.length;
      await nextTurn();
      if (ink.frames.length !== frameCount) idleTurnCount = 0;
    }
  }

  async function press(...sequences) {
    const events = [];
    const decoder = new InputDecoder((event) => events.push(event));
    decoder.push(Buffer.from(sequences.join('')));
    decoder.dispose();
    for (const event of events) {
      dispatcher.dispatch(event);
      await settle();
    }
  }

  const getText = () => stripVTControlCharacters(ink.lastFrame());
  await settle();
  return {
    ui,
    press,
    getText,
    getLines: () => getText().split('\n'),
    /** With its SGR sequences. */
    getFrame: () => ink.lastFrame(),
    getFrameCount: () => ink.frames.length,
    isOpen: () => ui.view.getState().overlay !== undefined,
    paste: (text) => press(`\x1b[200~${text}\x1b[201~`),
    /** Clicks the first cell of the first occurrence of `text`. */
    click(text) {
      const lines = getText().split('\n');
      const row = lines.findIndex((line) => line.includes(text));
      if (row < 0) throw new Error(`"${text}" is not on screen:\n${getText()}`);
      return press(`\x1b[<0;${lines[row].indexOf(text) + 1};${row + 1}M`);
    },
    /** Merges `changes` into the snapshot as a new revision, which also refreshes live queries. */
    updateSnapshot(changes = {}) {
      ui.snapshot.setState(({ revision }) => ({ ...changes, revision: revision + 1 }));
      return settle();
    },
    waitForText: (text) => waitUntil(`"${text}" on screen`, () => getText().includes(text), getText),
    unmount: () => ink.unmount(),
  };
}
