import * as z from 'zod';

/** `tokens` excludes cache reads. */
export const Budget = z.strictObject({
  tokens: z.int('write a whole number, as in 2000000').positive().optional(),
  usd: z.number('write a number, as in 10 or 2.50').positive().optional(),
});

export type Budget = z.infer<typeof Budget>;

const Rate = z.number().nonnegative();

/** Dollars per million tokens. An omitted cache rate defaults to `input`. */
const Price = z.strictObject({
  input: Rate,
  output: Rate,
  cacheRead: Rate.optional(),
  cacheWrite: Rate.optional(),
});

export type Price = z.infer<typeof Price>;

/** The usage-related keys of `config.yaml`. */
export const USAGE_SETTINGS = {
  /** The budget of the whole workspace. */
  budget: Budget.optional(),
  /** By model name, or by a prefix of it followed by `*`. */
  prices: z.record(z.string(), Price).optional(),
};
