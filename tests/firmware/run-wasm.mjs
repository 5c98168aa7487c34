// Runs the scenarios of src/bin/wasm.rs, and fails unless each gives the desktop's digest. Or runs
// a module of Rust's own tests, which has no output: a failure traps, and the trace names the test.

import { readFileSync } from "node:fs";

const text = (at, length) => Buffer.from(instance.exports.memory.buffer, at, length).toString();
const verdicts = [];
const host = {
  report(name, length, isa, isaLength, digest, expected) {
    const hex = BigInt.asUintN(64, digest).toString(16).padStart(16, "0");
    const verdict = digest === expected ? "as on the desktop" : "WRONG";
    console.log(`${text(name, length).padEnd(20)} ${text(isa, isaLength).padEnd(7)} digest ${hex} ${verdict}`);
    verdicts.push(digest === expected);
  },
  panicked(file, length, line) {
    throw new Error(`panicked at ${text(file, length)}:${line}`);
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
if (instance.exports.run) {
  instance.exports.run();
  process.exitCode = verdicts.length > 0 && verdicts.every(Boolean) ? 0 : 1;
} else {
  Error.stackTraceLimit = 30;
  process.exitCode = instance.exports.main(0, 0);
}
