import { expect, it, onTestFinished } from "vitest";
import { program } from "@/cli/program";
import { remedyText } from "@/cli/remedies";
import { givenDefinitionSchema } from "@/lib/core/dataset/definition";
import { failureSchema } from "@/lib/core/failure";
import { actionRemedies, definitionRemedies, optionRemedies } from "@/lib/core/remedies";
import { sourceSchema } from "@/lib/features/sources/definition";
import { z } from "zod";
import { createInstallation } from "../support/installation";

const commandAt = (words: string[]) =>
  words.reduce((parent, word) => parent?.commands.find((command) => command.name() === word), program);

it("words each option as a flag that exists", () => {
  const flags = [["import"], ["dataset", "apply"]].flatMap((words) => commandAt(words).options.map(({ long }) => long));
  const worded = [...optionRemedies.map((name) => ({ name })), { name: "header", value: false }].map(remedyText);
  expect(flags).toEqual(expect.arrayContaining(worded));
});

it.each(actionRemedies)("words %s as a command that exists", (name) => {
  expect(commandAt(remedyText({ name }).split(/[" ]/).slice(2, 4))).toBeDefined();
});

it.each(definitionRemedies)("names in %s keys that the definition has", (name) => {
  const [owner, ...keys] = name.split(".");
  const schema = owner === "dataset" ? givenDefinitionSchema : sourceSchema;
  const described = JSON.stringify(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }));
  for (const key of keys) expect(described).toContain(`"${key}":{`);
});

it("reads a failure that was stored before there were remedies", () => {
  const stored = {
    code: "TOO_MANY_REJECTS",
    message: "Use --max-rejects.",
    messageZh: "请放宽限制。",
    kind: "invalid",
  };
  expect(failureSchema.parse(stored)).toEqual(stored);
});

it("prints the remedies of failures and warnings as flags, in words and in JSON", async () => {
  const m = await createInstallation();
  onTestFinished(() => m.remove());
  const unclear = m.file("a.csv", "at,n\n03/04/2026 10:00:00,1\n05/06/2026 10:00:00,2\n");
  const flags = "Choose the date order. Use: --date-order dmy or --date-order mdy";
  const [{ id, error }] = await m.json("import", unclear, "--into", "d");
  expect(error).toMatchObject({
    message: expect.stringContaining(flags),
    remedies: [
      { name: "dateOrder", value: "dmy" },
      { name: "dateOrder", value: "mdy" },
    ],
  });
  expect((await m.run("imports", "show", id)).stdout).toContain(flags);
  expect((await m.run("import", m.file("b.csv", "1,2\n3,4\n"), "--into", "e")).stderr).toContain(
    "--columns or --header",
  );
  expect((await m.run("dataset", "drop", "e")).stderr).toContain("Use: --yes");
});
