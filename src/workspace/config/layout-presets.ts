export const LAYOUT_PRESETS = ['auto', 'grid', 'main', 'columns', 'rows'] as const;

export type LayoutPreset = (typeof LAYOUT_PRESETS)[number];
