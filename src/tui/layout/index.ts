export { type Direction, findAdjacentPane } from './adjacency';
export { arrangeTiles } from './arrange-tiles';
export {
  type Border,
  dragBorder,
  findBorder,
  getNextLayout,
  resizeTile,
  splitTile,
  swapTiles,
} from './edit-layout';
export {
  AUTO_LAYOUT,
  type Layout,
  type OverflowList,
  type Tile,
  type TileArrangement,
  type TilingInput,
} from './types';
