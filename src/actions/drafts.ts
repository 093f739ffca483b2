import * as z from 'zod';
import { defineAction, NO_ARGS, SCREEN_ONLY } from './action';

export const loadDraft = defineAction({
  name: 'draft.load',
  summary: 'Read an unsent draft',
  callers: SCREEN_ONLY,
  args: z.object({ key: z.string() }),
  run: ({ draftService }, { key }) => draftService.getDraft(key),
});

export const saveDraft = defineAction({
  name: 'draft.save',
  summary: 'Keep an unsent draft',
  callers: SCREEN_ONLY,
  args: z.object({ key: z.string(), text: z.string() }),
  run: ({ draftService }, { key, text }) => draftService.saveDraft(key, text),
});

export const listDraftHistory = defineAction({
  name: 'draft.history',
  summary: 'Read what was written before, oldest first',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  run: ({ draftService }) => draftService.listHistory(),
});

export const addToDraftHistory = defineAction({
  name: 'draft.remember',
  summary: "Add a text to the composer's history",
  callers: SCREEN_ONLY,
  args: z.object({ text: z.string() }),
  run: ({ draftService }, { text }) => draftService.addToHistory(text),
});

export const draftActions = [loadDraft, saveDraft, listDraftHistory, addToDraftHistory];
