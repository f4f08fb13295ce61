// Fonts from npm, so that tests of text draw the same whatever the machine has. Importing this makes `TestSans` the page's font.
import '@fontsource-variable/noto-sans-jp/wght.css';
import '@fontsource-variable/noto-sans-kr/wght.css';

export const FONT_SOURCES = Object.fromEntries(
  Object.entries({
    TestSans: 'dejavu-fonts-ttf/ttf/DejaVuSans.ttf',
    TestSerif: 'dejavu-fonts-ttf/ttf/DejaVuSerif.ttf',
    TestMono: 'dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf',
    // It has Liberation Sans's metrics, and kerns across spaces.
    Arimo: '@fontsource/arimo/files/arimo-latin-400-normal.woff2',
    Thai: '@fontsource/noto-sans-thai/files/noto-sans-thai-thai-400-normal.woff2',
    Twemoji: 'twemoji-colr-font/twemoji.woff2',
  }).map(([family, path]) => [family, `url(/node_modules/${path})`]),
);

/** Families for what the Latin ones lack. */
export const FALLBACKS = "TestSans, Thai, 'Noto Sans JP Variable', 'Noto Sans KR Variable', Twemoji";

await Promise.all(
  Object.entries(FONT_SOURCES).map(async ([family, source]) => document.fonts.add(await new FontFace(family, source).load())),
);
document.documentElement.style.fontFamily = 'TestSans';
