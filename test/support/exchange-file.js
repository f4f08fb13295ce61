// The ways in which exporters and editors lay out the text of a STEP or IFC file.

export const SAVED_AS = {
  'a byte-order mark and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'comments before and within its lines': (text) =>
    `/* Ann's */\n${text.replace(/(=\w+|FILE_SCHEMA)\(/g, "$&/* it's #9999; */ ")}`,
  'keywords in lower case': (text) => text.replace(/('[^']*')|[^']+/g, (part, string) => string ?? part.toLowerCase()),
  'enumerations in lower case': (text) => text.replace(/(?<=[(,])\.[A-Z_]+\./g, (value) => value.toLowerCase()),
  'lines wrapped anywhere': (text) => text.replace(/.{5}/g, '$&\n'),
};
