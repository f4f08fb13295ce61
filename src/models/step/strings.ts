// The escapes of STEP's strings (ISO 10303-21, section 6.4.3).

const ESCAPE = /''|\\(?:\\|S\\([ -~])|P([A-I])\\|X\\([\da-f]{2})|X2\\((?:[\da-f]{4})+)\\X0\\|X4\\((?:[\da-f]{8})+)\\X0\\)/gi;

const characterOf = (hex: string): string => (parseInt(hex, 16) > 0x10ffff ? '\uFFFD' : String.fromCodePoint(parseInt(hex, 16)));

/** The text between a string's quotes. A backslash that starts no escape stays, as in a Windows path. */
export function unescapeString(text: string): string {
  let page = 1;
  return text.replace(ESCAPE, (escape, upper?: string, letter?: string, one?: string, two?: string, four?: string) => {
    if (upper) return new TextDecoder(`iso-8859-${page}`).decode(Uint8Array.of(upper.charCodeAt(0) + 128));
    if (letter) {
      page = parseInt(letter, 36) - 9;
      return '';
    }
    return one ? characterOf(one) : (two?.replace(/.{4}/g, characterOf) ?? four?.replace(/.{8}/g, characterOf) ?? escape[0]);
  });
}
