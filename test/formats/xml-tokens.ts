// Reads XML with a general parser, for the quick readers to be compared with.
import { SaxesParser } from "saxes";

export type Token = { open?: string; close?: string; attributes?: Array<string | undefined>; textBefore: string };

export function parsed(xml: string): Token[] {
  const [parser, tokens] = [new SaxesParser(), [] as Token[]];
  let textBefore = "";
  const add = (token: object) => {
    tokens.push({ ...token, textBefore: tokens.length > 0 ? textBefore : "" });
    textBefore = "";
  };
  const local = (name: string) => name.split(":").at(-1);
  for (const event of ["text", "cdata"] as const) parser.on(event, (more) => (textBefore += more));
  parser.on("opentag", ({ name, attributes: { r, s, t } }) => add({ open: local(name), attributes: [r, s, t] }));
  parser.on("closetag", ({ name }) => add({ close: local(name) }));
  parser.write(xml).close();
  return tokens;
}
