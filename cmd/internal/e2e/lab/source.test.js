import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePath, readLevel, valueAt, withField } from "../../../../dashboard/static/lab/source.js";

test("a change keeps the rest of the text", () => {
  for (const [text, path, value, want] of [
    ['{" Speed": 3 /* slow */, "a": 1}', "speed", 4.5, '{" Speed": 4.5 /* slow */, "a": 1}'],
    ['{\n  "a": 1 // one\n}', "b.c", 2, '{\n  "a": 1, // one\n  "b": {"c": 2}\n}'],
    ['{"a": 1,}', "b", "//", '{"a": 1, "b": "//"}'],
    ["{}", "a", [1, 2], '{"a": [1, 2]}'],
    ['{"a": null}', "a.b", 1, '{"a": {"b": 1}}'],
    ['[{"p": [[1, 2], [3, 4]]}]', "p[1]", [5, 6], '[{"p": [[1, 2], [5, 6]]}]'],
    ['{\n  "a": 1,\n  "b": 2\n}', "b", undefined, '{\n  "a": 1\n}'],
    ['{\n  "a": 1, // one\n  "b": 2\n}', "a", undefined, '{\n   // one\n  "b": 2\n}'],
    ['{"a": 1, "b": 2, "c": 3}', "b", undefined, '{"a": 1, "c": 3}'],
    ['{"a": 1}', "b.c", undefined, '{"a": 1}'],
    ['{\n  "r": 1\n}', "r", ["0 1", "-"], '{\n  "r": [\n    "0 1",\n    "-"\n  ]\n}'],
    ['{"a": 1', "a", 2, '{"a": 1'],
  ]) {
    assert.equal(withField(text, parsePath(path), value), want);
  }
});

test("any run of changes leaves a level that holds them", () => {
  let seed = 7;
  const pick = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  let text = '// mine\n{\n  "a": 1, // one\n  "b": {"c": [1, 2,],}, /* two */\n  "kept": "x"\n}\n';
  for (let step = 0; step < 500; step++) {
    const path = parsePath(pick(["a", "b", "b.c", "b.d", "e.f.g", "e"]));
    const value = pick([undefined, undefined, 3, 'a "b" // c', [1, 2], ["0 1", "2"], { x: 1 }, {}]);
    text = withField(text, path, value);
    assert.deepEqual(valueAt(readLevel(text), path), value, text);
    assert.equal(readLevel(text).kept, "x");
  }
  assert.match(text, /\/\/ mine[\s\S]*\/\/ one[\s\S]*\/\* two \*\//);
});

test("text that is no level is not read", () => {
  for (const text of ["", "7", "[]", '{"a": 1 "b": 2}', '{"a" 1}', "{} {}", '{"a": tru}', '{"a": 1 /* }']) {
    assert.equal(readLevel(text), undefined, text);
  }
});
