import fc from "fast-check";
import { expect, test } from "vitest";
import { ExactNumber, isObject, parseJson, parseNumber, stringifyJson } from "./json";

const roundTrip = (text: string) => stringifyJson(parseJson(text));

test("numbers keep their digits", () => {
  const text = '{"id":9007199254740993,"price":250.10,"tiny":1E-400,"zero":-0,"list":[0.1,500.0]}';
  expect(roundTrip(text)).toBe(text);
});

test("a number that a float holds exactly is an ordinary number", () => {
  expect(parseJson("[500, 0.5, 250.10]")).toEqual([500, 0.5, new ExactNumber("250.10")]);
  expect(isObject(parseJson("250.10"))).toBe(false);
});

test("text is never taken for a number, whatever it holds", () => {
  const spelled = fc.string({ unit: fc.constantFrom('"', "\\", "1.10", "$1", "é", "\n", "\0", ":") });
  const check = (text: string) => {
    const json = `[${JSON.stringify(text)},1.10,{${JSON.stringify(`k${text}`)}:2.20}]`;
    expect(roundTrip(json)).toBe(json);
  };
  fc.assert(fc.property(spelled, check), { seed: 1 });
});

test("keys that JavaScript treats specially stay data", () => {
  const text = '{"__proto__":{"a":1.0},"toJSON":1,"digits":"5"}';
  expect(roundTrip(text)).toBe(text);
});

test("keys keep their order, whole numbers too", () => {
  const key = fc.constantFrom("2024", "7", "0", "007", "total", '"1":', "1.5", "__proto__", "4294967296");
  const check = (keys: string[]) => {
    const inner = `{${keys.map((one, index) => `${JSON.stringify(one)}:${index}`).join()}}`;
    const text = `{"b":"1","2":[${inner}],"1":1.10}`;
    expect(roundTrip(text)).toBe(text);
    expect(Object.keys(parseJson(inner.replaceAll(/":(\d)/g, '" : $1')) as object)).toEqual(keys);
  };
  fc.assert(fc.property(fc.uniqueArray(key), check), { seed: 1 });
});

test("a text as long as the largest state is read", () => {
  const text = `[${JSON.stringify('a"\n'.repeat(3_000_000))},1.0]`;
  expect(roundTrip(text) === text).toBe(true);
}, 60_000);

test.each(["01", "1.", "{1.0:2}", "[1.0.0]", ""])("%j is not JSON", (text) => {
  expect(() => parseJson(text)).toThrow(SyntaxError);
  expect(parseNumber(text)).toBeUndefined();
});
