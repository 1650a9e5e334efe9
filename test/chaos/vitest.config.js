import base from "../../vitest.config.js";

export default { ...base, test: { ...base.test, include: ["test/chaos/*.run.ts"], testTimeout: 0 } };
