import { Box } from 'ink';
import { type ReactElement, type ReactNode, use, useLayoutEffect } from 'react';
import { type DialogPlacement, useDialogArea } from '../hooks/dialog-area';
import type { KeyBinding, KeyHint } from '../hooks/input-dispatcher';
import { useTheme } from '../hooks/ui-context';
import { InputProvider, useKeyBindings } from '../hooks/use-input-events';
import type { RowSegment, TextSpan } from '../text/spans';
import { justifySegments } from '../text/spans';
import { GLYPHS } from '../theme/glyphs';
import { Divider } from './divider';
import { KeyHints } from './key-hints';
import { Spans } from './spans';

/** The props of a component in the dialog registry. `subject` is the id of what it opens on. */
export type DialogComponentProps = { readonly subject?: string };

type DialogProps = {
  /** Must be sanitized, as must `subtitle`. */
  readonly title: string;
  /** Shown at the right of the title, if there is room. */
  readonly subtitle?: string;
  /** The outer size, limited to the screen. Without `height`, the dialog fits its content. */
  readonly width: number;
  readonly height?: number;
  /** The body's preferred height, for a `List` or `ScrollView`, which have none of their own. */
  readonly bodyHeight?: number;
  readonly placement?: DialogPlacement;
  /** Bound and listed. Escape closes the dialog unless one of them takes it. */
  readonly keys?: readonly (KeyBinding | KeyHint)[];
  /** Shown between the divider and the hints. */
  readonly footer?: ReactNode;
  /** A `Prompt`. While it is set, it replaces the hints and takes all input. */
  readonly prompt?: ReactNode;
  readonly children?: ReactNode;
};

const CLOSE_HINT: KeyHint = { keys: ['escape'], label: 'close' };

function TitleBorder({
  title,
  subtitle,
  width,
}: Pick<DialogProps, 'title' | 'subtitle' | 'width'>): ReactElement {
  const createBorder = (text: string): TextSpan => ({ text, role: 'accent' });
  const right: RowSegment[] = subtitle
    ? [{ rank: 1, spans: [{ text: ` ${subtitle} `, role: 'muted' }] }]
    : [];
  const left: RowSegment[] = [{ rank: 0, spans: [{ text: ` ${title} `, bold: true }] }];
  const { leftSpans, rightSpans, gapWidth } = justifySegments(left, right, width - 2);
  const gap = createBorder(GLYPHS.horizontal.repeat(gapWidth));
  return (
    <Box flexShrink={0}>
      <Spans spans={[createBorder('╭'), ...leftSpans, gap, ...rightSpans, createBorder('╮')]} />
    </Box>
  );
}

/** A modal window: a titled border, a body, and the keys that it takes. */
export function Dialog(props: DialogProps): ReactElement {
  const {
    title,
    subtitle,
    height,
    bodyHeight,
    placement = 'center',
    keys = [],
    footer,
    prompt,
    children,
  } = props;
  const { colors } = useTheme();
  const { size, setPlacement } = useDialogArea();
  const dispatcher = use(InputProvider);
  useLayoutEffect(() => setPlacement(placement), [setPlacement, placement]);
  useKeyBindings(prompt ? [] : keys.filter((key) => 'run' in key));

  const width = Math.min(props.width, size.cols);
  const hints = keys.some((hint) => hint.keys.includes('escape')) ? keys : [...keys, CLOSE_HINT];
  // A margin of one or two rows would show only fragments of pane frames.
  const fixedHeight = height !== undefined && height >= size.rows - 2 ? size.rows : height;
  return (
    <Box flexDirection="column" flexShrink={0} width={width} height={fixedHeight} maxHeight={size.rows}>
      <TitleBorder title={title} subtitle={subtitle} width={width} />
      <Box
        flexDirection="column"
        flexGrow={height === undefined ? 0 : 1}
        paddingX={1}
        borderStyle="round"
        borderColor={colors.accent}
        borderTop={false}
        overflowY="hidden"
      >
        <Box
          flexDirection="column"
          flexGrow={height === undefined ? 0 : 1}
          height={height === undefined ? bodyHeight : 0}
          minHeight={1}
          overflowY="hidden"
        >
          <InputProvider value={prompt ? undefined : dispatcher}>{children}</InputProvider>
        </Box>
        <Box flexDirection="column" flexShrink={0}>
          <Divider />
          <InputProvider value={prompt ? undefined : dispatcher}>{footer}</InputProvider>
          {prompt || <KeyHints hints={hints} />}
        </Box>
      </Box>
    </Box>
  );
}
