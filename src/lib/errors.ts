/** A failure whose message is shown to the user, as one line and without a stack. */
export class UserError extends Error {
  readonly exitStatus: number = 1;
}

/** Wrong usage or bad configuration. */
export class UsageError extends UserError {
  override readonly exitStatus: number = 2;
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
