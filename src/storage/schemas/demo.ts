export type StoredDemoProgress = { story: string; firstMessage: number };
