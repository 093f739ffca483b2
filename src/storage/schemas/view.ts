export type StoredLayoutTree =
  string | { axis: 'cols' | 'rows'; parts: readonly { weight: number; tree: StoredLayoutTree }[] };

export type StoredLayout = {
  preset: 'auto' | 'grid' | 'main' | 'columns' | 'rows';
  order?: readonly string[];
  mainShare?: number;
  custom?: StoredLayoutTree;
  customAreaSize?: { cols: number; rows: number };
};

export type StoredArrangement = { focus?: string; zoomed: boolean; layout: StoredLayout };
