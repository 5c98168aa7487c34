// Times the module of src/lib.rs as built without SIMD and with it, in interleaved rounds.

import assert from "node:assert";
import { readFileSync } from "node:fs";

const FILES = [
  "fandisk.obj", "dungeon.obj", "stanford-bunny.obj", "koala.obj",
  "CesiumMilkTruck.glb", "zdm2.glb", "ReciprocatingSaw.glb", "dragon_vrip_res2.ply",
];
const COUNTS = { rays: 50_000, batches: 50_000, spheres: 5_000 };
const ROUNDS = 7;

const [plainPath, simdPath, ...words] = process.argv.slice(2);
const chosen = (all) => (words.some((word) => all.includes(word)) ? all.filter((one) => words.includes(one)) : all);
const open = async (path) => (await WebAssembly.instantiate(readFileSync(path))).instance.exports;
const [plain, simd] = [await open(plainPath), await open(simdPath)];

function load(module, bytes) {
  const room = module.room(bytes.length);
  new Uint8Array(module.memory.buffer).set(bytes, room);
  return module.load(room, bytes.length, COUNTS.rays);
}

// Each rival's best CPU time, in nanoseconds.
function race(rivals) {
  const now = () => 1000 * (process.cpuUsage().user + process.cpuUsage().system);
  const best = rivals.map(() => Infinity);
  const digests = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    rivals.forEach((rival, i) => {
      const start = now();
      digests.add(rival());
      best[i] = Math.min(best[i], now() - start);
    });
  }
  assert.equal(digests.size, 1, "the answers differ");
  return best;
}

const models = chosen(FILES).map((file) => {
  const bytes = readFileSync(`${process.env.HITSCAN_DATA}/meshes/${file}`);
  return [file, load(plain, bytes), load(simd, bytes)];
});
console.log(`node ${process.version}`);
for (const job of chosen(Object.keys(COUNTS))) {
  const count = COUNTS[job];
  console.log(`\n| ${job} | Without SIMD, ns | With it but scalar, ns | simd128, ns | Against the faster |`);
  console.log("|---|--:|--:|--:|--:|");
  const ratios = models.map(([file, inPlain, inSimd]) => {
    const times = race([
      () => plain[job](inPlain, count, true),
      () => simd[job](inSimd, count, true),
      () => simd[job](inSimd, count, false),
    ]);
    const ratio = Math.min(times[0], times[1]) / times[2];
    console.log(`| ${file} | ${times.map((time) => (time / count).toFixed(0)).join(" | ")} | ${ratio.toFixed(2)}× |`);
    return ratio;
  });
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  console.log(`| **geometric mean** | | | | ${mean.toFixed(2)}× |\n| worst | | | | ${Math.min(...ratios).toFixed(2)}× |`);
}
