import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { escapingDecoder } from "@/lib/formats/invalid-bytes";
import { gbk } from "./cases";
import { load, repeat } from "./load";

const bytesOf = (text: string) => Buffer.from(text, "latin1");
const line = (...parts: Array<string | Buffer>) =>
  Buffer.concat(["2026/03/01 09:05:00 [info] 7#7: *1 ", ...parts, "\n"].map((part) => Buffer.from(part)));
const TLS = bytesOf("\x16\x03\x01\x02\0\x01\0\x01\xfc\x03\x03\x9b\xf1k\xe8\x80 \xb6\xa9\xff");
const TLS_SHOWN = "\x16\x03\x01\x02\0\x01\0\x01\\xFC\x03\x03\\x9B\\xF1k\\xE8\\x80 \\xB6\\xA9\\xFF";
const CHINESE = "用户登录失败，请稍后重试";

async function messagesOf(file: Buffer, read?: object) {
  const { rows, rejects } = await load(file, { name: "error.log", read });
  expect(rejects).toEqual([]);
  return rows.map((row) => row.at(-1));
}

describe("a log with invalid bytes", () => {
  // prettier-ignore
  it.each<[string, Buffer[], string[]]>([
    ["a TLS handshake in its first line", [line(TLS), line("ok")], [TLS_SHOWN, "ok"]],
    ["a TLS handshake beside one word of UTF-8", [line(TLS), line("失败")], [TLS_SHOWN, "失败"]],
    ["stray bytes", [line("ok"), line("got ", bytesOf("\xff\xfe"))], ["ok", "got \\xFF\\xFE"]],
    ["a cut character as its only foreign word", [line("ok"), line(Buffer.from("订单").subarray(0, 4))], ["ok", "订\\xE5"]],
    ["half a character alone", [line("ok"), line(Buffer.from("订").subarray(0, 2))], ["ok", "\\xE8\\xAE"]],
    ["a cut character at its very end", [line("订单"), line("订单").subarray(0, -2)], ["订单", "订\\xE5\\x8D"]],
    ["a cut character in GBK", [line(gbk(CHINESE)), line(gbk("用户登").subarray(0, 5)), line(gbk(CHINESE))], [CHINESE, "用户\\xB5", CHINESE]],
    ["none, in one word of GBK that Big5 fits too", [line(gbk("异常")), line("ok")], ["异常", "ok"]],
    ["none, in one word of GBK that EUC-KR fits too", [line(gbk("请求")), line("ok")], ["请求", "ok"]],
    ["none, in one word of GBK on every line", Array(40).fill(line(gbk("成功"))), Array(40).fill("成功")],
    ["none, in Windows-1252", [line(bytesOf("Gr\xf6\xdfe f\xfcr M\xfcller")), line("ok")], ["Größe für Müller", "ok"]],
  ])("loads with %s", async (_, lines, messages) => {
    expect(await messagesOf(Buffer.concat(lines))).toEqual(messages);
    expect(await messagesOf(gzipSync(Buffer.concat(lines)), { format: "log" })).toEqual(messages);
  });

  it("loads when they come after megabytes of ASCII", async () => {
    const start = repeat(1200, () => line("x".repeat(1000)).toString());
    const messages = await messagesOf(Buffer.concat([Buffer.from(start), line(TLS), line("失败")]));
    expect(messages.slice(1200)).toEqual([TLS_SHOWN, "失败"]);
  });

  it("is still read as GBK beside a TLS handshake", async () => {
    expect(await messagesOf(Buffer.concat([line(TLS), line(gbk(CHINESE))]))).toEqual([expect.any(String), CHINESE]);
  });

  it("decodes alike wherever a block ends", () => {
    const bytes = Buffer.concat([line(gbk("用户登").subarray(0, 5)), line(TLS), gbk(CHINESE).subarray(0, -1)]);
    const texts = Array.from(bytes.keys(), (cut) => {
      const decode = escapingDecoder("gb18030");
      return Buffer.concat([decode(bytes.subarray(0, cut)), decode(bytes.subarray(cut)), decode()]).toString();
    });
    expect([...new Set(texts)]).toEqual([expect.stringMatching(/用户\\xB5\n.*稍后重\\xCA$/s)]);
  });

  it("differs from a table, which is refused", async () => {
    const table = Buffer.concat([Buffer.from("a,b\n订单,1\n失败,2\n"), bytesOf("\xff,3\n")]);
    await expect(load(table, { name: "a.log" })).rejects.toMatchObject({ code: "ENCODING_MISMATCH" });
  });
});
