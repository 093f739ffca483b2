export type StoredFileEditor = { id: string; name: string; top: string };

export type StoredFileHistory = {
  file: string;
  editors: readonly StoredFileEditor[];
  told: readonly string[];
};
