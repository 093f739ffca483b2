import type { Environment } from '../../agents/contract';

type KeyboardLayout = {
  /** The locale language for which this layout wins over others that share its characters. */
  readonly language: string;
  /** The character of each key, in the order of `QWERTY_KEYS`, and optionally again with Shift. */
  readonly characters: string;
};

const QWERTY_KEYS = "`qwertyuiop[]asdfghjkl;'zxcvbnm,./" + '~QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>?';

function createCasedLayout(language: string, characters: string): KeyboardLayout {
  return { language, characters: characters + characters.toUpperCase() };
}

/** Each language's default layout. A space stands for a key that types ASCII or nothing. */
const KEYBOARD_LAYOUTS: readonly KeyboardLayout[] = [
  createCasedLayout('ru', 'ёйцукенгшщзхъфывапролджэячсмитьбю '),
  createCasedLayout('uk', ' йцукенгшщзхїфівапролджєячсмитьбю '),
  createCasedLayout('be', 'ёйцукенгшўзх фывапролджэячсмітьбю '),
  createCasedLayout('bg', '  уеишщксдзц ьяаожгтнвмчюйъэфхпрлб'),
  createCasedLayout('sr', ' љњертзуиопшђасдфгхјклчћжџцвбнм   '),
  { language: 'el', characters: '  ςερτυθιοπ  ασδφγηξκλ  ζχψωβνμ   ' + '   ΕΡΤΥΘΙΟΠ  ΑΣΔΦΓΗΞΚΛ  ΖΧΨΩΒΝΜ' },
  createCasedLayout('hy', ' ճփբսմուկըթծցջվգեանիտհպրժդչյզլքխշռ'),
  { language: 'ka', characters: ' ქწერტყუიოპ  ასდფგჰჯკლ  ზხცვბნმ' },
  { language: 'he', characters: '   קראטוןםפ  שדגכעיחלךף זסבהנמצתץ' },
  { language: 'ar', characters: 'ذضصثقفغعهخحجدشسيبلاتنمكطئءؤرﻻىةوزظ' },
  { language: 'fa', characters: ' ضصثقفغعهخحجچشسیبلاتنمکگظطزرذدپو' },
  { language: 'hi', characters: 'ॊौैाीूबहगदजड़ोे्िुपरकतचटॆंमनवलस  य' },
  { language: 'th', characters: ' ๆไำพะัีรนยบลฟหกดเ้่าสวงผปแอิืทมใฝ' },
  { language: 'ko', characters: ' ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ  ㅁㄴㅇㄹㅎㅗㅓㅏㅣ  ㅋㅌㅊㅍㅠㅜㅡ' },
];

/**
 * Returns the QWERTY key in the position of the non-Latin character `chord`, or `chord` itself if there is none.
 * Terminals send only the character, so the locale decides between layouts that share it.
 */
export function convertToQwertyKey(chord: string, { LC_ALL, LC_CTYPE, LANG }: Environment): string {
  if (chord.length !== 1 || chord <= '\x7f') return chord;
  const [language = ''] = (LC_ALL || LC_CTYPE || LANG || '').split(/[_.]/);
  const layouts = KEYBOARD_LAYOUTS.filter(({ characters }) => characters.includes(chord));
  const layout = layouts.find((candidate) => candidate.language === language) ?? layouts[0];
  return layout ? QWERTY_KEYS.charAt(layout.characters.indexOf(chord)) : chord;
}
