import * as z from 'zod';
import { defineAction, SCREEN_ONLY } from './action';

export const renamePane = defineAction({
  name: 'pane.name',
  summary: 'Give a pane another name',
  callers: SCREEN_ONLY,
  args: z.object({ from: z.string(), to: z.string() }),
  run: ({ paneRegistry }, { from, to }) => paneRegistry.renamePane(paneRegistry.requireByName(from), to),
});

export const renameActions = [renamePane];
