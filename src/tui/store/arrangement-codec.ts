import { createObjectCodec } from '../../storage/codec';
import type { StoredArrangement, StoredLayout } from '../../storage/schemas/view';
import type { Layout } from '../layout';
import type { ViewArrangement } from './view';

const layoutCodec = createObjectCodec<Layout, StoredLayout>({
  preset: 'preset',
  order: 'order',
  mainShare: 'mainShare',
  custom: 'custom',
  customAreaSize: 'customAreaSize',
});

export const arrangementCodec = createObjectCodec<ViewArrangement, StoredArrangement>({
  focus: 'focus',
  zoomed: 'zoomed',
  layout: ['layout', layoutCodec],
});
