// @ts-check
// check_saves.js FRA CORPUS [PART OF A PATH]: has the editor change and save each model, four ways.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const validator = require("gltf-validator");

const [fra, corpus, only = ""] = process.argv.slice(2);
const CUBE_TRIANGLES = 12;

/** @param {string[]} args @param {string} cwd */
function run(args, cwd) {
  const { status, stdout, stderr } = spawnSync(fra, args, { cwd, encoding: "utf8" });
  assert.ok(status === 0 && !stderr.includes("fra: error"), stderr);
  return { stdout, warnings: stderr.split("\n").filter((line) => line.startsWith("fra: warning")) };
}

/** @param {string} file @returns {{json: any, binary: Buffer}} */
function read(file) {
  const bytes = fs.readFileSync(file);
  const isGlb = bytes.toString("latin1", 0, 4) === "glTF";
  const end = isGlb ? 20 + bytes.readUInt32LE(12) : bytes.length;
  return { json: JSON.parse(new TextDecoder().decode(bytes.subarray(isGlb ? 20 : 0, end))), binary: bytes.subarray(end + 8) };
}

/** The validator's errors by code, and what Fra makes of the file. @param {string} file */
async function inspect(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (/** @type {string} */ uri) =>
      new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)))),
  });
  /** @type {Record<string, number>} */
  const errors = {};
  for (const { severity, code } of report.issues.messages) {
    if (severity === 0) errors[code] = (errors[code] ?? 0) + 1;
  }
  const { stdout, warnings } = run(["info", "--json", file], os.tmpdir());
  return { errors, warnings, facts: JSON.parse(stdout) };
}

/** Takes the edits back out of the saved JSON, which must leave the original. @param {any} before @param {any} after @param {number[]} roots */
function assertOnlyEdited(before, after, roots) {
  for (const root of roots) {
    const [old, node] = [before.nodes[root], after.nodes[root]];
    const start = old.translation?.[0] ?? old.matrix?.[12] ?? 0;
    assert.ok(Math.abs(node.translation[0] - start - 2) < 1e-4 * (1 + Math.abs(start)), "a root has not moved");
    assert.equal(node.extras.ra_group, "§roots");
    delete node.extras.ra_group;
    if (!old.extras) delete node.extras;
    for (const key of old.matrix ? ["matrix", "translation", "rotation", "scale"] : ["translation"]) {
      delete old[key];
      delete node[key];
    }
  }
  /** @param {any} old @param {any} now @param {string} key */
  const cutBack = (old, now, key) => (old?.[key] ? (now[key].length = old[key].length) : delete now[key]);
  for (const key of ["nodes", "meshes", "materials", "accessors", "bufferViews", "buffers", "extensionsUsed"]) {
    cutBack(before, after, key);
  }
  cutBack(before.scenes[before.scene ?? 0], after.scenes[before.scene ?? 0], "nodes");
  if (before.extensions?.KHR_lights_punctual) after.extensions.KHR_lights_punctual.lights.pop();
  else if (before.extensions) delete after.extensions.KHR_lights_punctual;
  else delete after.extensions;
  // A .glb's buffer has grown by the cube.
  if (!before.buffers[0].uri) after.buffers[0].byteLength = before.buffers[0].byteLength;
  assert.deepEqual(after, before);
}

/** @param {string} original @param {string} folder */
async function check(original, folder) {
  for (const copy of ["own", "source"]) fs.cpSync(path.dirname(original), path.join(folder, copy), { recursive: true });
  spawnSync("chmod", ["-R", "u+w", folder]);
  fs.mkdirSync(path.join(folder, "other"));
  const name = path.basename(original);
  const [own, loaded] = [path.join(folder, "own", name), read(original)];
  /** @type {number[]} */
  const roots = loaded.json.scenes[loaded.json.scene ?? 0].nodes;
  const group = roots.map((root) => `engine.set_object_group(${root + 1}, "§roots")`).join(" ");
  /** @param {string} file */
  const saveAs = (file) => `ctrl+shift+s '${file}' Enter`;
  const keys = [
    `l 1 shift+a 1 F1 '${group}' Enter F1 / '§roots' Enter g x '2' Enter ctrl+s`,
    `Tab PageDown PageDown Up Up Up Right Tab ctrl+d ${saveAs("other/doubled.gltf")}`,
    `/ '§roots' Enter Delete ${saveAs("other/copied.glb")}`,
    `shift+a 4 'source/${name}' Enter ${saveAs("./merged.gltf")}`,
  ];
  run([own, "--headless", "--frames", "0", "--keys", keys.join(" ")], folder);

  const saved = read(own);
  const length = loaded.json.buffers[0].uri ? 0 : loaded.json.buffers[0].byteLength;
  assert.ok(saved.binary.subarray(0, length).equals(loaded.binary.subarray(0, length)), "the binary chunk has changed");
  assertOnlyEdited(loaded.json, saved.json, roots);

  const before = await inspect(original);
  for (const [file, times] of Object.entries({ [own]: 1, "other/doubled.gltf": 2, "other/copied.glb": 1, "merged.gltf": 2 })) {
    const { errors, warnings, facts } = await inspect(path.resolve(folder, file));
    for (const [code, count] of Object.entries(errors)) {
      assert.ok(count <= (before.errors[code] ?? 0) * (file === own ? 1 : 2), `${file}: ${count} of ${code}`);
    }
    assert.ok(warnings.length <= before.warnings.length * 2, `${file}: ${warnings}`);
    assert.equal(facts.triangles, before.facts.triangles * times + CUBE_TRIANGLES, `${file}: triangles`);
    assert.equal(facts.lights, before.facts.lights * times + 1, `${file}: lights`);
    assert.equal(facts.skins, before.facts.skins * times, `${file}: skins`);
  }
}

async function main() {
  const manifest = JSON.parse(fs.readFileSync(path.join(corpus, "manifest.json"), "utf8"));
  const models = manifest.filter((/** @type {any} */ entry) => entry.kind !== "environment" && entry.path.includes(only));
  let failures = 0;
  for (const model of models) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fra-saves-"));
    await check(path.join(corpus, model.path), folder).catch((error) => {
      failures += 1;
      console.log(`FAILED ${model.path}: ${error.message.slice(0, 2000)}`);
    });
    fs.rmSync(folder, { recursive: true });
  }
  console.log(`${models.length - failures} of ${models.length} models were edited and saved`);
  process.exitCode = failures > 0 || models.length === 0 ? 1 : 0;
}

main();
