// Seeded text, so that every run and every multiplexer gets the same bytes.

/** A Lehmer generator. The result picks from a list, or from the integers below a number. */
export function createRandomPicker(seed) {
  let state = seed + 1;
  return (choices) => {
    state = (state * 48_271) % 0x7fffffff;
    return typeof choices === 'number' ? state % choices : choices[state % choices.length];
  };
}

const WORDS = `server client branch merge import export resolve bundle worker thread queue timeout error retry
  done skipped lint cache.ts src/main async yield 201 503 schema table query frame cursor`.split(/\s+/);
const WIDE = [...'画面分割入力出力履歴検索速度比較中文字符ひらカタ터미널화면'];
const EMOJI = [...'🧪🌱⭐🔧💡🧹'];
const ACCENTED = ['déjà', 'señor', 'größe', 'экран', 'οθόνη', 're\u0301sume\u0301', '├──'];

const createArray = (count, createItem) => Array.from({ length: count }, createItem);

export const generateWords = (pickRandom, count) => createArray(count, () => pickRandom(WORDS)).join(' ');

function generateSgrParameters(pickRandom) {
  const pickByte = () => pickRandom(256);
  return pickRandom([
    31 + pickRandom(7),
    `1;38;5;${pickByte()}`,
    `38;2;${pickByte()};${pickByte()};${pickByte()}`,
    `0;48;5;${232 + pickRandom(8)}`,
  ]);
}

function generateUnicodeWord(pickRandom) {
  const kind = pickRandom([WIDE, WIDE, WIDE, WIDE, WIDE, WIDE, EMOJI, ACCENTED, ACCENTED, WORDS]);
  return createArray(kind === WIDE ? 2 + pickRandom(4) : 1, () => pickRandom(kind)).join('');
}

export const LINE_GENERATORS = {
  plain: (pickRandom) =>
    `${1e7 + pickRandom(9e7)} ${pickRandom(['info', 'warn', 'debug'])} ${generateWords(pickRandom, 5 + pickRandom(10))}`,
  colour: (pickRandom) =>
    `${createArray(5 + pickRandom(10), () => `\x1b[${generateSgrParameters(pickRandom)}m${pickRandom(WORDS)}`).join(' ')}\x1b[0m`,
  unicode: (pickRandom) => createArray(5 + pickRandom(8), () => generateUnicodeWord(pickRandom)).join(' '),
};

export function generateText(kind, megabytes) {
  const pickRandom = createRandomPicker(1);
  let output = '';
  for (let bytes = 0; bytes < megabytes * 1e6;) {
    const line = `${LINE_GENERATORS[kind](pickRandom)}\n`;
    bytes += Buffer.byteLength(line);
    output += line;
  }
  return output;
}
