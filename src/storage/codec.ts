/** Converts between a live object and its stored JSON, so that either side's keys can change alone. */
export type Codec<Live, Stored> = {
  readonly encode: (live: Live) => Stored;
  readonly decode: (stored: Stored) => Live;
};

/** Makes every key required, since assignability alone would overlook a renamed optional key. */
type Shape<Value> = Value extends readonly (infer Item)[]
  ? readonly Shape<Item>[]
  : Value extends object
    ? { readonly [Key in keyof Value]-?: [Shape<Value[Key]>] }
    : Value;

type IfSameShape<Left, Right, Result> = [Shape<Left>, Shape<Right>] extends [Shape<Right>, Shape<Left>]
  ? Result
  : never;

/** A stored key whose value has the shape of `Value`, or a stored key and the codec of its value. */
type FieldMapping<Value, Stored> = {
  [Key in keyof Stored]-?:
    | IfSameShape<Value, Stored[Key], Key>
    | IfSameShape<
        Extract<Value, undefined>,
        Extract<Stored[Key], undefined>,
        readonly [Key, Codec<Exclude<Value, undefined>, Exclude<Stored[Key], undefined>>]
      >;
}[keyof Stored];

type FieldTable<Live, Stored> = { readonly [Key in keyof Live]-?: FieldMapping<Live[Key], Stored> };

type FieldCopy = { sourceKey: string; targetKey: string; convert: ((value: unknown) => unknown) | undefined };

/**
 * Generates one statement for each field, on first use. A loop over the keys is megamorphic, which made reading
 * 100,000 messages 40% slower. The keys are constants from a table in the source, never stored data.
 */
function createFieldCopier<Source, Target>(copies: readonly FieldCopy[]): (source: Source) => Target {
  function compileCopier(): (source: Source, copies: readonly FieldCopy[]) => Target {
    const statements = copies.map(({ sourceKey, targetKey, convert }, index) => {
      const value = `source[${JSON.stringify(sourceKey)}]`;
      const converted = convert ? `copies[${index}].convert(${value})` : value;
      return `if (${value} !== undefined) target[${JSON.stringify(targetKey)}] = ${converted};`;
    });
    return new Function(
      'source',
      'copies',
      `const target = {}; ${statements.join('')} return target;`,
    ) as never;
  }
  let copyFields: ReturnType<typeof compileCopier> | undefined;
  return (source) => {
    copyFields ??= compileCopier();
    return copyFields(source, copies);
  };
}

/**
 * Creates a codec from a table of `liveField: 'storedKey'`. The stored keys are strings, so a rename leaves
 * them alone, and a field that is missing or differs in type from its stored key fails to compile.
 */
export function createObjectCodec<Live, Stored>(table: FieldTable<Live, Stored>): Codec<Live, Stored> {
  const encodeCopies: FieldCopy[] = [];
  const decodeCopies: FieldCopy[] = [];
  for (const [liveKey, mapping] of Object.entries(table)) {
    const [storedKey, codec] = [mapping].flat() as [string, Codec<unknown, unknown>?];
    encodeCopies.push({ sourceKey: liveKey, targetKey: storedKey, convert: codec?.encode });
    decodeCopies.push({ sourceKey: storedKey, targetKey: liveKey, convert: codec?.decode });
  }
  return { encode: createFieldCopier(encodeCopies), decode: createFieldCopier(decodeCopies) };
}

export function createArrayCodec<Live, Stored>(
  itemCodec: Codec<Live, Stored>,
): Codec<readonly Live[], readonly Stored[]> {
  return {
    encode: (items) => items.map((item) => itemCodec.encode(item)),
    decode: (items) => items.map((item) => itemCodec.decode(item)),
  };
}

/** For a value without keys, such as a string or an array of ids. */
export function createIdentityCodec<Value extends string | number | readonly string[]>(): Codec<
  Value,
  Value
> {
  return { encode: (value) => value, decode: (value) => value };
}
