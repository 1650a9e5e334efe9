import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const prisma = path.resolve(import.meta.dirname, "../prisma");

/** A Prisma schema names one provider, so the models are put under a header for each. */
export function generateClients() {
  const models = fs
    .readdirSync(path.join(prisma, "models"))
    .sort()
    .map((name) => fs.readFileSync(path.join(prisma, "models", name), "utf8"));
  for (const provider of ["sqlite", "mysql"]) {
    const file = path.join(prisma, "generated", `${provider}.prisma`);
    const schema = [
      `datasource db {\n provider = "${provider}"\n}`,
      `generator client {\n provider = "prisma-client"\n output = "./${provider}"\n compilerBuild = "small"\n}`,
      ...models,
    ].join("\n");
    if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === schema) continue;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, schema);
    const cli = createRequire(import.meta.url).resolve("prisma/build/index.js");
    try {
      execFileSync(process.execPath, [cli, "generate", "--schema", file], {
        stdio: "pipe",
        // Generating never runs the schema engine, but would download it unless told of one.
        env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
      });
    } catch (error) {
      fs.rmSync(file);
      throw error;
    }
  }
}
