import * as fc from "fast-check";
import "./loopback-only.cjs";

// The SDK reads credentials and headers from the environment. No test may see the real ones.
for (const name of Object.keys(process.env)) if (name.startsWith("ANTHROPIC_")) delete process.env[name];

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270102) });
