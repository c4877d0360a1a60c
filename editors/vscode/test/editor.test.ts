// What a user does with the extension. With `SCREENSHOT` set, that file gets a picture of the first test.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor } from "./editor";

const CIRCUIT = `// Koine has no definition of the wire dialect.
wire.module @counter(in %clock : !wire.clock, in %step : i8) {
  %next = wire.add %count, %step : i8
  %count = wire.register %next, %clock : i8
  wire.always rising %clock {
    %full = spirv.UGreaterThan %count, %step : i8
    wire.assert %full
  }
  %wide = spriv.UConvert %count : i8 to i32
  wire.output %wide : i32
}
`;

const SHADER = `spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 64, 1, 1
}
`;

const editor = new Editor();

before(async () => {
  editor.write("counter.mlir", CIRCUIT);
  editor.write("flat.mlir", CIRCUIT.replace("spriv", "spirv").replace(/^ +/gm, ""));
  editor.koine(["translate", "-o", "shader.spv"], SHADER);
  const note = `"wire.note"() {text = "draft"} : () -> () loc("notes.txt":7:1)`;
  editor.koine(["translate", "--allow-unregistered-dialect", "-o", "notes.mlirbc"], note);
  editor.write("broken.spv", "\x03\x02\x23\x07");
  await editor.start();
});

after(() => editor.stop());

test("a file of an unknown dialect has colours, hints, hover, and only its real error", async () => {
  const { page } = editor;
  await editor.open("counter.mlir", "wire.register");
  await page.getByRole("button", { name: /^Errors: 1$/ }).waitFor();
  await editor.line("%full: i1 = spirv").waitFor();
  const colour = (word: string) => editor.word("wire.register", word).evaluate((span) => getComputedStyle(span).color);
  assert.equal(new Set([await colour("%count"), await colour("wire.register"), await colour("i8")]).size, 3);
  if (process.env.SCREENSHOT) {
    await page.screenshot({ path: process.env.SCREENSHOT });
  }
  await editor.word("wire.register", "wire.register").hover();
  await page.getByText("Its dialect is unknown").waitFor();
  await page.keyboard.press("Escape");
  await editor.word("spriv", "%count").click();
  await editor.word("spriv", "spriv.UConvert").hover();
  await page.getByText("did you mean `spirv.UConvert`?").waitFor();
});

test("a file is formatted, and a value is renamed across unknown ops", async () => {
  const { page } = editor;
  await editor.open("flat.mlir", "spirv.UConvert");
  await editor.line("%full: i1 = spirv").waitFor();
  await page.keyboard.press("Control+Shift+i");
  await editor.save();
  const formatted = CIRCUIT.replace("spriv", "spirv");
  assert.equal(editor.read("flat.mlir").toString(), formatted);

  await editor.word("wire.add", "%count").click();
  await page.keyboard.press("F2");
  await page.locator(".rename-box input").fill("total");
  await page.keyboard.press("Enter");
  await editor.line("%total = wire.register").waitFor();
  await editor.save();
  assert.equal(editor.read("flat.mlir").toString(), formatted.replaceAll("%count", "%total"));
});

test("bytecode is edited as text, and keeps its locations", async () => {
  await editor.open("notes.mlirbc", "wire.note");
  await editor.replace("draft", "final");
  await editor.save();
  assert.equal(editor.read("notes.mlirbc").subarray(0, 2).toString(), "ML");
  const text = editor.koine(["translate", "--allow-unregistered-dialect", "--mlir-print-debuginfo", "notes.mlirbc"]);
  assert.match(text, /text = "final".*"notes.txt":7:1/s);
});

test("SPIR-V is edited as text, and an invalid module leaves the old file", async () => {
  const { page } = editor;
  await editor.open("shader.spv", "LocalSize");
  await editor.replace("64", "128");
  await editor.save();
  assert.match(editor.koine(["translate", "--to=spvasm", "shader.spv"]), /LocalSize 128 1 1/);

  const saved = editor.read("shader.spv");
  await editor.replace("spirv.Return", "spirv.Kill");
  await page.locator(".editor-instance .squiggly-error").waitFor();
  await page.keyboard.press("Control+s");
  await page.locator(".notification-toast", { hasText: "is only for" }).waitFor();
  assert.deepEqual(editor.read("shader.spv"), saved);
});

test("a binary that cannot be read says why", async () => {
  await editor.inExplorer("broken.spv").click();
  await editor.page.locator(".notification-toast", { hasText: "header" }).waitFor();
});
