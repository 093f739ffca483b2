/** A prompt, and the permissions of the panes that have it. */
export type TeamRole = {
  readonly name: string;
  readonly prompt: string;
  /** It cannot change files or send messages. */
  readonly readOnly?: boolean;
  /** It may assign tasks and ask for teammates. */
  readonly lead?: boolean;
};
