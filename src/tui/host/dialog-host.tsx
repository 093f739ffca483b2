import type { InputEvent } from '../../terminal/input/input-event';
import type { Size } from '../../terminal/model/terminal-view';
import { DialogRoot } from '../components/dialog-root';
import { DIALOGS } from '../dialogs/registry';
import type { DialogPlacement } from '../hooks/dialog-area';
import type { UiContext } from '../hooks/ui-context';
import type { Rect } from '../renderer/geometry';
import type { Layer } from '../renderer/screen';
import { getTileArea } from '../store/tiling';
import type { ViewState } from '../store/view';
import { InkSurface } from './ink-surface';

/** Mounts the dialog that the view's `overlay` names, and positions it on the screen. */
export class DialogHost {
  readonly #inkSurface: InkSurface;
  #overlay: ViewState['overlay'];
  #areaSize: Size = { cols: 0, rows: 0 };
  /** The React key: a dialog that is opened again starts with fresh state. */
  #openCount = 0;
  #placement: DialogPlacement = 'center';

  constructor(
    private readonly ui: UiContext,
    onResize: () => void,
  ) {
    this.#inkSurface = new InkSurface(ui, 'surface', { coalescesCommits: true }).on('resize', onResize);
  }

  get isOpen(): boolean {
    return this.#overlay !== undefined;
  }

  get #rect(): Rect {
    const area = getTileArea(this.ui.view.getState());
    const { size } = this.#inkSurface.surface;
    const [cols, rows] = [Math.min(size.cols, area.cols), Math.min(size.rows, area.rows)];
    const row = Math.floor((area.rows - rows) / (this.#placement === 'center' ? 2 : 1));
    return { cols, rows, col: area.col + Math.floor((area.cols - cols) / 2), row: area.row + row };
  }

  get layer(): Layer | undefined {
    return this.#overlay && { rect: this.#rect, source: this.#inkSurface.surface };
  }

  /** Brings the tree up to date with the view. It must not be called during a React commit. */
  update(): void {
    const view = this.ui.view.getState();
    const DialogComponent = view.overlay && DIALOGS[view.overlay.name];
    const overlay = DialogComponent && view.overlay;
    const { cols, rows } = getTileArea(view);
    const isResized = cols !== this.#areaSize.cols || rows !== this.#areaSize.rows;
    if (overlay === this.#overlay && !isResized) return;
    if (overlay !== this.#overlay) this.#openCount++;
    this.#overlay = overlay;
    this.#areaSize = { cols, rows };
    const area = { size: this.#areaSize, setPlacement: this.#setPlacement };
    this.#inkSurface.render(
      DialogComponent && (
        <DialogRoot key={this.#openCount} overlay={overlay} area={area}>
          <DialogComponent subject={overlay?.subject} />
        </DialogRoot>
      ),
      cols,
    );
  }

  dispatchInput(event: InputEvent): void {
    const { col, row } = this.#rect;
    this.#inkSurface.dispatchInput(
      event.type === 'mouse' ? { ...event, col: event.col - col, row: event.row - row } : event,
    );
  }

  readonly #setPlacement = (placement: DialogPlacement): void => {
    this.#placement = placement;
  };
}
